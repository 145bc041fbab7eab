import type { Block } from '../../../clients/types.ts';
import { decodeText } from '../../../hooks/platform/encoding.ts';
import { RETIRED_LINES } from '../../../rules/retired.ts';
import { DEFAULT_STYLE, LANGS, PERSONAS } from '../../../rules/style.ts';
import { forTeam, RULES_TITLE, renderRules } from '../../../rules/text.ts';
import { addBeforeBlock, readBlock, removeBlock, setBlock } from '../edits/block.ts';
import { type BlockEntry, hashBytes } from '../record/record.ts';
import type { PathPlan, PathState } from './types.ts';
import { edit } from './user-file.ts';

const hashLine = (line: string): string => hashBytes(line.trim()).slice(0, 8);
const filledLines = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim() !== '');
const anyNumber = (line: string): string => line.trim().replace(/\d+/g, '1');

export function lineHashes(content: string): string[] {
  return filledLines(content).map(hashLine);
}

/** Those lines of a text that no version's rules have, under any settings. */
export function foreignLines(text: string): string[] {
  const all = { ...DEFAULT_STYLE, code: true, reading: true, readLines: 1, searchResults: 1, own: [' '] };
  const styles = LANGS.flatMap((lang) =>
    PERSONAS.flatMap((persona) => (['off', 'adhd'] as const).map((focus) => ({ ...all, lang, persona, focus }))),
  );
  const texts = styles.map(renderRules).flatMap((rules) => [rules, forTeam(rules)]);
  const known = new Set([...texts.flatMap(filledLines), ...RETIRED_LINES].map(anyNumber));
  return filledLines(text).filter((line) => !known.has(anyNumber(line)));
}

/** The block as it was before the install, if it is to come back: a team's, or one that holds the user's own text. */
function earlierBlock({ original, project }: PathState): string | undefined {
  const earlier = original && readBlock(decodeText(original).text);
  return project || !earlier?.includes(RULES_TITLE) ? earlier : undefined;
}

/**
 * Lines that the user added to the block move out of it. If tersel's own lines were changed too, or no record says
 * which they were, the user's cannot be told from another version's, so the block is saved before it goes.
 * `had` is `undefined` for a team's file, which has no record and no backup.
 */
export function planBlock(state: PathState, wanted: Block | undefined, had?: BlockEntry[]): PathPlan {
  const notes: string[] = [];
  let displaced: string | undefined;
  const rescue = (text: string, block: string, earlier: string | undefined): string => {
    const known = new Set([...lineHashes(wanted?.content ?? ''), ...(had ?? []).flatMap(({ lines = [] }) => lines)]);
    const theirs = new Set(foreignLines(block).filter((line) => !known.has(hashLine(line))));
    if (theirs.size === 0 || had?.length === 0 || block === earlier) return text;
    const present = lineHashes(block);
    if (!had?.some(({ lines }) => lines?.every((line) => present.includes(line)))) {
      displaced = `${block}\n`;
      return text;
    }
    notes.push(`What you added inside tersel's block in ${state.path} was moved out of it.`);
    const lines = block.split('\n');
    const insideTheirs = (at: number): boolean => theirs.has(lines[at - 1] ?? '') && theirs.has(lines[at + 1] ?? '');
    return addBeforeBlock(
      text,
      lines.filter((line, at) => theirs.has(line) || (line === '' && insideTheirs(at))),
    );
  };
  const change = (start: string): string => {
    const block = readBlock(start);
    const earlier = block === undefined ? undefined : earlierBlock(state);
    const text = block === undefined ? start : rescue(start, block, earlier);
    const content = wanted?.content ?? earlier;
    return content ? setBlock(text, content) : removeBlock(text);
  };
  const after = edit(state, change, readBlock);
  const entries: BlockEntry[] = wanted ? [{ kind: 'block', path: state.path, lines: lineHashes(wanted.content) }] : [];
  return { after, entries, notes, displaced };
}
