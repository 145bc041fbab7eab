import { NoSuchConversation } from '../../clients/shared/transcripts/find.ts';
import { READERS } from '../../clients/shared/transcripts/open.ts';
import { findPast } from '../../clients/shared/transcripts/past.ts';
import { groupBy } from '../../hooks/compress/reducer.ts';
import { parseQuery } from '../../hooks/history/search/match.ts';
import {
  describeConversation,
  describeHit,
  type NamedHit,
  NO_HIT,
  type Result,
  searchHistory,
  searchSources,
  sourceOfPack,
} from '../../hooks/packs/search.ts';
import { printable } from '../../statusline/text.ts';
import { countFlag, type Invocation, operand, type Subcommand } from '../cli/command.ts';
import { withProgress } from '../cli/progress.ts';
import { grouped, warn, withTilde } from '../cli/terminal.ts';
import { lastPackElsewhere, openToRead } from './shared/packs.ts';

/** Indexing less than this is over within a second. */
const SLOW_BYTES = 30e6;

function searchPast(invocation: Invocation, query: string, limit: number): Result {
  const { machine, has, program } = invocation;
  const sources = findPast(machine, has('all'), warn);
  const elsewhere = sources.length === 0 && lastPackElsewhere(machine);
  if (elsewhere) sources.push(sourceOfPack(elsewhere));
  if (sources.length === 0 && !has('all'))
    warn(`this project has no conversations. To search all projects, run: ${program} search --all "query"`);
  const compressed = READERS.flatMap(({ findCompressed }) => findCompressed?.(machine) ?? []);
  if (compressed.length > 0)
    warn(
      `${compressed.length} compressed transcripts, such as ${compressed[0]?.path}, were not searched. To include one, run zstd -d on it.`,
    );
  return withProgress('Indexing', (show) =>
    searchSources(machine, sources, query, limit, (done, total) => {
      if (done === 0 && total > SLOW_BYTES) warn(`indexing ${grouped(total / 1e6)} MB of conversations.`);
      if (total > SLOW_BYTES) show(done / total);
    }),
  );
}

function searchOne({ machine, program }: Invocation, name: string, query: string, limit: number): Result {
  try {
    return searchHistory(openToRead(machine, name), parseQuery(query), limit);
  } catch (error) {
    if (!(error instanceof NoSuchConversation)) throw error;
    throw new Error(`${error.message}. To look for both words, run: ${program} search "${name} ${query}"`);
  }
}

function describe({ machine, terminal, program, operands, has }: Invocation, hits: NamedHit[]): string[] {
  const [best] = hits;
  const isProject = operands.length === 1 && !has('all');
  if (!best) return [isProject ? `${NO_HIT} To search every project, add --all.` : NO_HIT];
  const groups = [...groupBy(hits, ({ pack }) => pack).values()].flatMap((group) => {
    const first = group[0] as NamedHit;
    const heading = describeConversation({ ...first, project: withTilde(first.project ?? '', machine.home) });
    return [terminal.paint('bold', printable(heading)), ...group.map(describeHit), ''];
  });
  const { pack, index } = best;
  return [
    ...groups,
    `To read it: ${program} map ${pack}, or range ${pack} ${index}`,
    `To go on with it, type in any client: /carry ${pack}`,
  ];
}

export const search: Subcommand = {
  name: 'search',
  about: "Search this project's conversations in every client, or one conversation",
  operands: '[<conversation>] "query"',
  maxOperands: 2,
  freeText: true,
  flags: {
    all: { about: 'Search every project' },
    limit: { about: 'How many hits (10)', value: '<n>' },
  },
  example: 'tersel search "connection refused"',
  run: (invocation) => {
    const { terminal, operands } = invocation;
    const name = operands.length > 1 ? operands[0] : undefined;
    const query = operand(invocation, name === undefined ? 0 : 1, 'what to look for, in quotes');
    const limit = countFlag(invocation, 'limit', 10);
    const { hits, problems } =
      name === undefined ? searchPast(invocation, query, limit) : searchOne(invocation, name, query, limit);
    terminal.report(hits, () => describe(invocation, hits));
    for (const problem of problems) warn(problem);
    return problems.length > 0 ? 1 : 0;
  },
};
