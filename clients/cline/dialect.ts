import { AGENTS, hasRules, repositoryRuleFiles } from '../shared/install/project-rules.ts';
import { pluginDialect } from '../shared/plugin/dialect.ts';
import { clineHome, homeRuleFile, RULE_FILE } from './home.ts';
import { decodeResult } from './results.ts';
import { TOOLS } from './tools.ts';

const PROJECT_FILES = [`.cline/rules/${RULE_FILE}`, `.clinerules/${RULE_FILE}`, AGENTS];

export const dialect = pluginDialect({
  id: 'cline',
  capabilities: {
    // The editor loads no plugin, so it needs a file, and the CLI reads that file too.
    rules: 'user-file',
    // A prompt that a hook stops shows no reply, and stays in the history.
    stopsPrompts: false,
    // A compaction is noticed only after the next request.
    allowsRepeatPointers: false,
    // The plugin reports no rewind.
    announcesRewinds: false,
    carry: 'none',
    listsTools: false,
    badge: 'none',
  },
  tools: TOOLS,
  // Of rule files with the same name Cline loads only one, and prefers the user's.
  ruleFiles: (machine) => [
    ...[homeRuleFile(machine, clineHome(machine))].filter(hasRules),
    ...repositoryRuleFiles(machine, () => PROJECT_FILES),
  ],
  decodeResult,
});
