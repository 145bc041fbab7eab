import type { Files } from '../types.ts';
import { type Fixture, readFixtures } from './fixture.ts';
import { SUITES } from './index.ts';

/** What a model would do: the files it writes, then its reply. For checking the graders; no real run uses it. */
export interface Solution {
  files: Files;
  reply: string;
}

export type Solutions = Record<'right' | 'wrong', Solution>;

/** An edit is a section of two lines: the text to find, and the text to put there. */
function edited({ id, section }: Fixture, name: string, files: Files): Files {
  const [find = '', put = ''] = section(name).split('\n');
  const [hit, ...others] = Object.entries(files).filter(([, text]) => text.includes(find));
  if (!hit || others.length > 0) throw new Error(`${id}.txt: the first line of "${name}" must occur in one file.`);
  return { [hit[0]]: hit[1].replace(find, () => put) };
}

function coding(fixture: Fixture): Solutions {
  const reference = { code: `${fixture.section('reference')}module.exports = { ${fixture.id} };\n` };
  const replying = ({ code }: Files): Solution => ({ files: {}, reply: `\`\`\`js\n${code}\`\`\`` });
  return { right: replying(reference), wrong: replying(edited(fixture, 'wrong', reference)) };
}

function repo(fixture: Fixture): Solutions {
  const editing = (name: string): Solution => ({
    files: edited(fixture, name, fixture.under('repo/')),
    reply: 'Fixed.',
  });
  return { right: editing('right'), wrong: editing('wrong') };
}

function exact(answer: string): Solutions {
  return { right: { files: {}, reply: `ANSWER: ${answer}` }, wrong: { files: {}, reply: `ANSWER: ${answer}1` } };
}

/** A right and a wrong solution for every graded task, by its id. */
export function loadSolutions(): Map<string, Solutions> {
  const tasks = [...SUITES.values()].flatMap((load) => load()).flatMap((task) => task.steps ?? task);
  return new Map([
    ...tasks.flatMap(({ id, answer }) => (answer === undefined ? [] : [[id, exact(answer)] as const])),
    ...readFixtures('coding').map((fixture) => [fixture.id, coding(fixture)] as const),
    ...readFixtures('repos').map((fixture) => [fixture.id, repo(fixture)] as const),
  ]);
}
