/** What tersel's markers mean, for a model or a person who meets one. */
export const PROTOCOL = `tersel shortens tool output. It invents nothing. Source, changed lines of diffs and compared values stay exact.

[tersel: cut <what>; original: <path>]
  Something was dropped. The whole output is in that file: read or grep it, or run: tersel cat <id>
  The id is the file's nine digits. "original not saved" means that only running the command again brings it back.
  "incomplete original" means that the client had cut the output before tersel saw it, so the file lacks that part.
  A "shortened copy" is the whole output as tersel would have shown it, and much cheaper to read than the original.
[tersel: the errors below are from the part that the client cut; original: <path>]
  The text above is as the client cut it. The lines below are out of their context, which is in the original.
[tersel: same output as the last run of <command>; …]
  Identical to that output above. Ask again to get the text.
[… 12 lines] and [… 900 characters]
  That much was dropped here.
[… 12 lines as in the last run] and [… as in the last run of <command>]
  These lines, or the rest of this long line or string, are the same as in that output above.
[×12]
  The line occurred twelve times in a row.
[+12 alike, the last at 10:05:00: status=200|404, took 3..41, id=(12 values)]
  Twelve more log lines had this form. Their fields took the values between the bars, lay in the range, or took that many.
[+59 more "Bestanden" in this run]
  That many more tests or packages had a result line with these words.
same message at: a.ts:3 b.ts:9 and same line at: a.ts:3
  The message or the search hit above is also at these places. After "with other words for", each place gives its own.
a.ts:3:text or a.ts alone, then 9:text
  A search hit that starts with its line number is in the file that was named last. [+4 more] counts its other hits.
src/{a.ts b.ts} and [$P=/long/path]
  A folder is named once: for the names in braces, or as $P. In a tree, names in braces are siblings.
[from apps/site test:]
  The lines below had this prefix, up to the next such line or [end of prefixed lines].
[3 rows (- = absent): id name (all currency=EUR) tax.rate
  A JSON array of objects as a table, with nothing lost. A row is a line, with cells parted by spaces. "-" is a missing
  key, "(all k=v)" holds for every row, "a.b" is a nested key, and "k=v" at a row's end is a key of that row alone.
  A line "(columns: …)" repeats the header, and is no row.
keys: a=createdAt b=pull_request_url
  The JSON below uses these short keys. tersel decode turns either form back into plain JSON.
[tersel: map of pack <id>, …] and [tersel: working state of pack <id>, …]
  Earlier history is in a pack, and #n is a record of it. Run: tersel search <id> "query", then tersel range <id> a-b
[tersel: trimmed <n> characters when packing]
  The pack was made with --trim. That part is only in the client's own transcript.`;
