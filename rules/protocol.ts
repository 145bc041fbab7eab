/** What tersel's markers mean, for a model or a person who meets one. */
export const PROTOCOL = `tersel shortens tool output. It invents nothing, and file views and changed lines of diffs stay exact.

[tersel: cut <what>; original: <path>]
  Something was dropped. The whole output is in that file: read or grep it, or run: tersel cat <id>
  The id is the file's nine digits. "original not saved" means that only running the command again brings it back.
[tersel: same output as the earlier <label> call; …]
  Identical to an output above. Ask again to get the text.
[… 12 lines] and [… 900 characters]
  That much was dropped here.
[… 12 lines as in the last run] and [… 12 lines as in the earlier <label> output]
  These lines are the same as in that output above.
[… as in the earlier <label> output]
  The rest of this long line or string is the same as in that output.
[×12] and [+12 alike]
  The line occurred twelve times; or twelve more lines differed from it only by time, id or number.
also: a.ts:3 b.ts:9 and likewise: x y
  The message above is also at these places; or the line above also came with these words in place of one of its own.
src/{a.ts b.ts}, [under src/] and [$P=/long/path]
  A folder is named once: for the names in braces, for the paths that follow, or as $P.
[every row: STATUS=Running]
  That column has this value in every row of the table, and is left out.
[3 rows (- = absent): id name (all currency=EUR) tax.rate
  A JSON array of objects as a table, with nothing lost. A row is a line, with cells parted by spaces. "-" is a missing
  key, "(all k=v)" holds for every row, "a.b" is a nested key, and "k=v" at a row's end is a key of that row alone.
keys: a=createdAt b=pull_request_url
  The JSON below uses these short keys. tersel decode turns either form back into plain JSON.
[tersel: map of pack <id>, …] and [tersel: working state of pack <id>, …]
  Earlier history is in a pack, and #n is a record of it. Run: tersel search <id> "query", then tersel range <id> a-b
[tersel: trimmed <n> characters when packing]
  The pack was made with --trim. That part is only in the client's own transcript.`;
