/** A slash command whose body goes to the model. No client loads the body until the command is used. */
interface PromptCommand {
  name: string;
  description: string;
  hint?: string;
  /** Takes what the user typed after the command, or the client's placeholder for it. */
  body: (args: string) => string;
}

const HELP = `Show the user this card as it is. Run no tool and add nothing.

| Command | What it does |
|---|---|
| \`/toggle [on, off]\` | Switches tersel for this conversation; \`/toggle default off\` lasts |
| \`/tersel status\`, \`/tersel stats\` | What is on, and what has been saved |
| \`/tersel persona <off, lite, full, ultra>\` | How terse replies are |
| \`/tersel last\` | The latest replaced output, before and after |
| \`/tersel raw-next\` | Leaves the next tool output uncompressed |
| \`/tersel config <get, set, list, reset, path>\` | Settings |
| \`/carry [id]\` | Replaces the history with a small map that can be searched |
| \`/tersel-review [file]\` | Flags over-engineering in the current diff |
| \`/tersel-audit [path]\` | Lists removable code and prose by size |

In a terminal: \`tersel context\` shows what every request pays for, \`tersel compress-md\` shrinks memory files, and \`tersel doctor\` checks the installation.`;

const review = (args: string): string => `Review the current diff for code that need not exist. Edit nothing.
File (if empty, the whole diff): ${args}

Read the uncommitted changes, new files included. If there are none, read the branch's changes since it left the default branch; for a named file with no changes, read the file. Flag only:
- over-engineering: an option, layer, parameter or case that nothing asked for needs
- a single-use abstraction: an interface, class, factory or wrapper with one user and no other purpose
- reinvention: what the repository, the standard library, the platform or an installed dependency already gives

Search before you claim that something has one user or already exists. Never flag security, error handling, accessibility or tests.
Give one line a finding, largest saving first: path:line, what it is, what replaces it, lines saved. End with the total. If there is nothing, say so in one line.`;

const audit = (
  args: string,
): string => `List the code and prose that could be removed. Edit nothing, and run nothing that changes a file.
Path (if empty, the whole repository): ${args}

Skip generated, vendored and ignored files. Look for:
- code: unused files, exports, options and dependencies; copies; commented-out code; single-use abstractions; a reinvented standard library
- prose: comments that restate the code, docs that repeat each other or describe what is gone, filler in instruction files

Search for uses, dynamic ones and public entry points included, before you call something unused, and mark what you could not confirm. Never list security, error handling, accessibility, licences or comments that say why.
Give a table of at most 20 rows, largest first: lines removable, path:line, what it is, the evidence. End with the total, and with what you did not look at.`;

export const PROMPT_COMMANDS: readonly PromptCommand[] = [
  { name: 'tersel-help', description: "Show tersel's commands", body: () => HELP },
  { name: 'tersel-review', description: 'Flag over-engineering in the current diff', hint: '[file]', body: review },
  { name: 'tersel-audit', description: 'List removable code and prose by size', hint: '[path]', body: audit },
];
