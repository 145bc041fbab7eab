import { makeDialect } from '../opencode/dialect.ts';

export const dialect = makeDialect('kilo', ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md']);
