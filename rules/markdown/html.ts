const BLOCK_TAGS = (
  'address article aside base basefont blockquote body caption center col colgroup dd details dialog dir div dl dt ' +
  'fieldset figcaption figure footer form frame frameset h[1-6] head header hr html iframe legend li link main menu ' +
  'menuitem nav noframes ol optgroup option p param search section summary table tbody td tfoot th thead title tr track ul'
).replaceAll(' ', '|');

const BLANK = /^[ \t]*$/;

/** How each kind of HTML block starts, and the line that ends it. */
const BLOCKS: [start: RegExp, end: RegExp][] = [
  [/^<(?:script|pre|style|textarea)(?:[\s>]|$)/i, /<\/(?:script|pre|style|textarea)>/i],
  [/^<!--/, /-->/],
  [/^<\?/, /\?>/],
  [/^<![A-Za-z]/, />/],
  [/^<!\[CDATA\[/, /\]\]>/],
  [new RegExp(`^</?(?:${BLOCK_TAGS})(?:[\\s>]|/>|$)`, 'i'), BLANK],
];

const LONE_TAG =
  /^(?:<[a-z][a-z\d-]*(?:\s+[a-z_:][\w:.-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?){0,100}\s*\/?>|<\/[a-z][a-z\d-]*\s*>)\s*$/i;

/** What ends the HTML block that this line starts, if it starts one. */
export function htmlBlockEnd(line: string, inParagraph: boolean): RegExp | undefined {
  if (line[0] !== '<') return undefined;
  return BLOCKS.find(([start]) => start.test(line))?.[1] ?? (!inParagraph && LONE_TAG.test(line) ? BLANK : undefined);
}
