import { isObject } from '../../values.ts';

/** Checks the value at `path`, and throws an error that says what to write there instead. */
export type Check = (value: unknown, path: string) => void;

export function refuse(path: string, cause: string, fix: string): never {
  throw new SyntaxError(`${path || 'the filter'}: ${cause}; ${fix}`);
}

export function must(expected: string, holds: (value: unknown) => boolean): Check {
  return (value, path) => {
    if (holds(value)) return;
    const cause = value === undefined ? 'missing' : `found ${JSON.stringify(value).slice(0, 60)}`;
    refuse(path, cause, `write ${expected}`);
  };
}

export const isLine = (value: unknown): value is string => typeof value === 'string' && !/[\r\n]/.test(value);
export const line: Check = must('one line of text', isLine);
export const text: Check = must('one line of text that is not empty', (value) => isLine(value) && value !== '');

export const pattern: Check = (value, path) => {
  text(value, path);
  try {
    new RegExp(value as string);
  } catch (error) {
    refuse(path, (error as Error).message, 'write a JavaScript regular expression, with each backslash doubled');
  }
};

export function optional(check: Check): Check {
  return (value, path) => {
    if (value !== undefined) check(value, path);
  };
}

export function list(check: Check, least = 0): Check {
  const expected = least > 0 ? `a list of ${least} or more` : 'a list';
  return (value, path) => {
    must(expected, () => Array.isArray(value) && value.length >= least)(value, path);
    for (const [at, item] of (value as unknown[]).entries()) check(item, `${path}[${at}]`);
  };
}

export function record(fields: Record<string, Check>, { mayHaveMore = false } = {}): Check {
  return (value, path) => {
    must('an object', isObject)(value, path);
    const given = value as Record<string, unknown>;
    const pathOf = (key: string): string => (path ? `${path}.${key}` : key);
    const known = Object.keys(fields);
    const unknown = Object.keys(given).find((key) => !mayHaveMore && !known.includes(key));
    if (unknown !== undefined) refuse(pathOf(unknown), 'unknown key', `remove it or use one of ${known.join(', ')}`);
    for (const [key, check] of Object.entries(fields)) check(given[key], pathOf(key));
  };
}
