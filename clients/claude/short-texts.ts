import type { ShortText } from '../../hooks/conversation/capabilities.ts';

function listed(kind: 'skill' | 'agent', name: string, length: number, hash: string, sentence: string): ShortText {
  const opening = `\n- ${name}: `;
  return { kind: 'listing', use: `${kind}:${name}`, opening, length, hash, short: opening + sentence };
}

/**
 * The wordings of Claude Code 2.1.358. The framing of a task's notification is not here, because it warns against
 * taking the notification for the user's approval.
 */
export const SHORT_TEXTS: readonly ShortText[] = [
  listed('skill', 'dataviz', 1448, '06e22be0ks90zg', 'Use before making any chart, plot or dashboard.'),
  listed(
    'skill',
    'update-config',
    708,
    '0axp8cp08zrd2l',
    'Use for any change to settings.json: hooks ("whenever X"), permissions, auto mode or env vars.',
  ),
  listed('skill', 'keybindings-help', 249, '0v1gx4p05zz43w', 'Use to customize keyboard shortcuts.'),
  listed(
    'skill',
    'code-review',
    1076,
    '0fuogex0rt82wm',
    'Use to review a diff or PR for bugs; use the costly max level only when explicitly asked.',
  ),
  listed('skill', 'simplify', 189, '0melj531vvqd2q', 'Use to clean up changed code, not to find bugs.'),
  listed('skill', 'loop', 345, '0kt8c7v0khg00x', 'Use to repeat a prompt on an interval, never for one-off tasks.'),
  listed(
    'skill',
    'claude-api',
    1187,
    '0z7v5pt0kw3v32',
    'Read first for Claude or Anthropic questions, and LLM work that names no other provider.',
  ),
  listed('skill', 'run', 369, '0k77el61pvq86o', "Use to launch this project's app and see a change working."),
  listed(
    'skill',
    'plugin-authoring',
    276,
    '19a1p3y0hj5o36',
    "Use to make or debug a mod of Claude's own interface or hooks.",
  ),
  listed(
    'agent',
    'Explore',
    410,
    '0ayij1v09y7jy1',
    'Read-only agent for broad searches, not reviews; specify "medium" or "very thorough".',
  ),
  listed(
    'agent',
    'general-purpose',
    299,
    '03wsob70sjgvf2',
    'Use for complex research, uncertain searches and multi-step tasks.',
  ),
  listed('agent', 'Plan', 235, '16essun0gr031n', 'Use to design an implementation plan.'),
  listed(
    'agent',
    'claude-code-guide',
    1132,
    '0dxbtf10t1w53m',
    'Use for questions on Claude Code, the Agent SDK, the Claude API, Claude Tag or Claude Ship; continue an earlier one via SendMessage if there is one.',
  ),
  {
    kind: 'notice',
    opening: "The task tools haven't",
    length: 420,
    hash: '0iolkpe01n2j03',
    short:
      'If it helps this work, track it with TaskCreate and TaskUpdate (in_progress, then completed), and clear stale tasks. Otherwise ignore this.',
  },
  {
    kind: 'notice',
    opening: "The TodoWrite tool hasn't",
    length: 384,
    hash: '0d9s7ii1syi4gu',
    short: 'If it helps this work, track it with TodoWrite, and clear stale items. Otherwise ignore this.',
  },
  {
    kind: 'notice',
    opening: ' changed on disk since',
    length: 284,
    hash: '0gpk8q41p9cmiy',
    short:
      ' changed since you read it, probably on purpose. Do not revert it, and mention it only if it looks wrong. Changed lines:',
  },
];
