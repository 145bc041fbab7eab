import { type Row, readJsonLines } from '../../../hooks/platform/json-lines.ts';
import { asFields, asText } from '../../../hooks/values.ts';
import { commonKindOf } from '../tools.ts';
import { type Found, parsedIfJson } from '../transcripts/reader.ts';
import type { Activity } from './types.ts';

/** Finds uses in transcripts. It errs towards a use, since the worse mistake is to switch off what is needed. */

const SKILL_FILE = /([^/\\"'\s]{1,100})[/\\]+SKILL\.md/g;
const SKILL_FOLDER = /Base directory for this skill: .{0,500}[/\\]([^/\\\s]+)/g;
const MCP_TOOL = /\b(mcp__[\w-]+)/g;
/** A command or a mention, as in `/ship`, `$ship` and `@docs:guide`, but not the start of a path. */
const TYPED_NAME = /(?<![^\s>])[/$@](?:skill:)?([\w:-]+(?:\.[\w:-]+)*)(?![\w:/-])/g;

function named(kind: string, pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].map(([, name]) => `${kind}:${name}`);
}

/** A skill can be read as a file, and an MCP tool can be called from a script. */
function mentions(text: string): string[] {
  const skills = text.includes('SKILL.md') ? named('skill', SKILL_FILE, text) : [];
  return [...skills, ...named('tool', MCP_TOOL, text)];
}

export function usesOfCall(name: unknown, input: unknown): string[] {
  const fields = asFields(parsedIfJson(input));
  const isSkill = commonKindOf(asText(name)) === 'skill';
  const names = {
    tool: name,
    skill: isSkill ? asText(fields.skill ?? fields.name ?? fields.id).replace(/^\//, '') : undefined,
    agent: fields.subagent_type ?? fields.agent_type ?? fields.agent_name ?? fields.agent,
    mcp: fields.server ?? fields.serverName,
  };
  const direct = Object.entries(names).flatMap(([kind, one]) => (asText(one) ? [`${kind}:${one}`] : []));
  return [...direct, ...mentions(asText(input) || JSON.stringify(fields))];
}

export function usesOfPrompt(text: string): string[] {
  return [...named('skill', TYPED_NAME, text), ...usesOfSkillText(text), ...mentions(text)];
}

export const usesOfSkillText = (text: string): string[] => named('skill', SKILL_FOLDER, text);

/** A row without a time counts at the latest time in its file. The file's own time is a last resort, since a copy changes it. */
export function* activityInFiles(
  files: Pick<Found, 'path' | 'time'>[],
  usesOf: (row: Row) => string[],
): Generator<Activity> {
  for (const { path, time } of files) {
    const undated: string[] = [];
    let latest = 0;
    for (const [row] of readJsonLines(path)) {
      const own = Date.parse(asText(row.timestamp));
      if (own) yield { time: own, uses: usesOf(row) };
      else undated.push(...usesOf(row));
      if (own > latest) latest = own;
    }
    yield { time: latest || time, uses: undated, path };
  }
}
