import type { Row } from '../../../hooks/platform/json-lines.ts';
import { asFields, asRows, asText } from '../../../hooks/values.ts';
import { openingRows } from '../../shared/inventory/parts.ts';
import { contentText, type Found } from '../../shared/transcripts/reader.ts';

/** What Claude Code logged of the start of a request. A version that logs none of it leaves all of this empty. */
export interface PrefixLog {
  cwd?: string;
  prompt: string;
  /** The definitions that were sent in full. */
  tools: Row[];
  deferred: string[];
  /** By name, the text that lists each skill and agent, and each MCP server's instructions. */
  skills: Map<string, string>;
  agents: Map<string, string>;
  instructions: Map<string, string>;
}

const texts = (list: unknown): string[] => (Array.isArray(list) ? list.map(asText) : []);

function paired(names: unknown, entries: unknown): [string, string][] {
  return texts(names).map((name, at) => [name, texts(entries)[at] ?? '']);
}

/** An entry can span several lines, some of which look like entries, so the logged names say where each starts. */
function skillEntries({ content, names }: Row): [string, string][] {
  const entries: [name: string, text: string][] = [];
  for (const line of asText(content).split('\n')) {
    const name = /^- (\S+?)(?:: |$)/.exec(line)?.[1];
    const last = entries.at(-1);
    if (name && (!names || texts(names).includes(name))) entries.push([name, line]);
    else if (last) last[1] += `\n${line}`;
  }
  return entries;
}

export function readPrefixLog(recent: Found[]): PrefixLog {
  const isLog = (row: Row): boolean =>
    row.type === 'api-request-shape' || asFields(row.attachment).type === 'skill_listing';
  const rows = openingRows(recent, isLog);
  const attached = (type: string): Row[] =>
    rows.map(({ attachment }) => asFields(attachment)).filter((one) => one.type === type);
  // A side request, such as the one for a title, has a shape with no tools.
  const shape = rows.map((row) => asFields(row.shape)).find(({ tools }) => asRows(tools).length > 0);
  return {
    cwd: rows.map(({ cwd }) => asText(cwd)).find(Boolean),
    prompt: contentText(shape?.system),
    tools: asRows(shape?.tools).filter((tool) => !tool.defer_loading),
    deferred: [...new Set(attached('deferred_tools_delta').flatMap(({ addedNames }) => texts(addedNames)))],
    skills: new Map(attached('skill_listing').flatMap(skillEntries)),
    agents: new Map(attached('agent_listing_delta').flatMap((one) => paired(one.addedTypes, one.addedLines))),
    instructions: new Map(attached('mcp_instructions_delta').flatMap((one) => paired(one.addedNames, one.addedBlocks))),
  };
}
