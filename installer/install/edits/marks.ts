/** tersel's entries are known by the hook that they start, in whichever home that is. */

const FOLDER = String.raw`(?:[A-Za-z]:)?/(?:[^"\\\n ]|\\.| (?!/)){0,400}?`;
const HOOK = String.raw`tersel/(?:hook(?![\w.-])|(?:data/)?program/hook-[\w-]+\.js)`;
const QUOTE = String.raw`(?:'|\\")?`;
/** The hook's path inside a JSON string, with any quotes that a shell needs around it. */
const HOOK_PATH = new RegExp(`${QUOTE}${FOLDER}${HOOK}${QUOTE}`, 'g');
const HOOK_NAME = new RegExp(HOOK);

export function namesHook(text: string): boolean {
  return HOOK_NAME.test(text);
}

/** The text as it would be in any home. */
export function withoutHome(text: string): string {
  return namesHook(text) ? text.replace(HOOK_PATH, '<hook>') : text;
}

export function sameInAnyHome(a: unknown, b: unknown): boolean {
  return withoutHome(JSON.stringify(a) ?? '') === withoutHome(JSON.stringify(b) ?? '');
}
