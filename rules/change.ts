import { CHANGE_NOTICE, forTeam, INSTALLED_NOTICE } from './text.ts';

const sectionsOf = (rules: string): string[] =>
  rules
    .split(/^(?=## )/m)
    .slice(1)
    .map((section) => section.trim());

const headingOf = (section: string): string => /^## (.*)/.exec(section)?.[1] ?? '';

function renderSections(old: string[], now: string[]): string {
  const changed = now.filter((section) => !old.includes(section));
  const dropped = old.map(headingOf).filter((heading) => !now.map(headingOf).includes(heading));
  if (changed.length + dropped.length === 0) return '';
  if (changed.length === now.length) return [CHANGE_NOTICE, ...now].join('\n\n');
  const notice = [
    'tersel: the rules have changed.',
    dropped.length > 0 && `These sections no longer apply: ${dropped.join(', ')}.`,
    changed.length > 0 && 'A section below replaces any earlier one of its name.',
  ];
  return [notice.filter(Boolean).join(' '), ...changed].join('\n\n');
}

/** Renders what a model that has the rules `before` must be told to have those `after`, or '' if nothing. */
export function renderChange(before: string, after: string): string {
  if (before === after) return '';
  const old = sectionsOf(before);
  const now = sectionsOf(after);
  // A section that a team's file has in its own form lacks only two lines, and is not given again.
  const shared = now.find((section) => !old.includes(section) && old.includes(forTeam(section)));
  if (!shared) return renderSections(old, now);
  const lacking = shared.split('\n').filter((line) => !forTeam(shared).includes(line));
  const addition = [INSTALLED_NOTICE, ...lacking].join('\n');
  return `${renderSections([...old, shared], now)}\n\n${addition}`.trimStart();
}
