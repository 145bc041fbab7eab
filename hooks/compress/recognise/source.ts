import type { Range } from '../kind.ts';
import { anyOf, matchLine } from '../reducer.ts';

/** A first line that only a file has. */
const OPENING =
  /^\uFEFF?(?:#!\s?\/|<\?(?:xml|php)|<!DOCTYPE|<!--|\/\*|\/\/|['"]use strict|"""|'''|%YAML|# -\*-|;;|[!(;]+function\b|#.*\n#|@echo off|dnl |" Vim )/i;

/** What starts a declaration at the left margin. */
const DECLARATION = anyOf(
  /^(?:import [\w{*"'(]|from [\w.]+ import |export [\w{*]|package [\w.:]+;?$|use [\w:\\{]+.*;$|using [\w.]+;$|namespace \w)/,
  /^(?:(?:async |pub |public |private |static |abstract )*(?:def|fn|func|function|sub|proc|class|struct|enum|interface|trait|impl|module) [\w(<].*[:{()}]$)/,
  /^(?:#\s*(?:include|define|ifn?def|pragma) |(?:const|let|var) [\w{[].* = |module\.exports|apiVersion: )/,
  /^(?:\((?:def\w*|ns|require) |(?:program|subroutine|module) \w+(?:\(.*\))?$|Feature: |\s*(?:section |\.section |\.globl |\.text$|\.data$))/,
);

const STATEMENT = anyOf(
  /[;{]$|^\s*[})\]]+[,;)]*$|^\s*(?:end|fi|done|esac|else|then|do|try:|else:|pass|break|end(?:if|for|foreach|function|macro)(?:\(.*\))?)$/,
  /^\s*(?:if|elif|elsif|for|while|with|case|switch|except|unless|def|class)\b.*(?:[:)]|then|do| in)$/,
  /^\s*(?:return|raise|throw|yield|await|let|local|my|set|require|include|import|from|syn|syntax|hi|echo) [^\s:]/,
  /^\s*(?:[\w$@.[\]'"*-]+(?:, \w+)*(?:: [\w[\]., |]+)?) *(?:[-+*|?:.]?=|=>) *[^\s=]/,
  /^\s*[\w$.:>-]+ ?\((?:.*[),(])?$|^\s*(?:@\w[\w.]*(?:\(.*\))?|#?\[[\w.:" -]+(?:\(.*\))?\]\]?)$|^\s*#\s*(?:if|else|endif|elif|undef|define)/,
  /^\s*<\/?[A-Za-z][\w:.-]*(?:[ />]|$)|^\s*(?:CREATE|ALTER|INSERT|SELECT|FROM|WHERE|RUN|COPY|ENV|WORKDIR) \S|\$\([A-Z_]+\)|\$\{\w+/,
  /^\s*(?:[b]?['"].*['"]|[({[].*[)}\]]|(?:0x[\da-fA-F]+|-?[\d.]+|\w+)(?:, *(?:0x[\da-fA-F]+|-?[\d.]+))*),(?:\s+(?:#|\/[/*]).*)?$/,
);
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?: |\/|$)|#+(?: |$)|#{4}|;;|--\s[a-z]|dnl\b|" |<!--)/;
/** The keys of YAML start in lower case as a rule, where those of a tool's records have a capital. */
const YAML = /^ *(?:- )?['"]?[a-z_$][\w./-]*['"]?:(?: |$)|^ +- \S|^---$/;
const MARKDOWN = /^(?:#{1,6} \S|[*-] .*\]\(|```|\|? ?:?-{3,}:? ?\||\.\. [\w-]+::|\.\. _|=head\d )/;
/** These belong to a tool's report, however much code is in them. */
const REPORTED =
  /^E {3}|^\s*(?:(?:not )?ok \d|# Subtest: |--- (?:PASS|FAIL)|at \S.*:\d|File ".*", line \d|>? *\d+ [|│]|[✓✔✗✘×] )|^\S+[:(]\d+[:,)].* (?:error|warning)\b|^\W?\d{4}-\d\d-\d\d[T ]\d|^\W?\d\d:\d\d:\d\d/;
const NUMBERED = /^ *\d+(?:\t|→)/;
const BLOCK_QUOTE = /"""|'''/g;

const SAMPLE_LINES = 120;
const LEAST_LINES = 3;
const LEAST_SHARE = 0.4;
const MINIFIED_CHARS = 1000;

function isCode(line: string): boolean {
  return [STATEMENT, DECLARATION, COMMENT].some((pattern) => matchLine(pattern, line));
}

/** Minified code has no lines to go by, but it is dense in punctuation that prose and JSON lack. */
function isMinified(line: string): boolean {
  if (line.length <= MINIFIED_CHARS || /^\s*[[{]+"|\r./.test(line)) return false;
  if (/^[\w$.]+(?:\(| ?= ?)[[{("']/.test(line)) return true;
  const marks = line.slice(0, 20 * MINIFIED_CHARS).match(/[;=][\w({!.]|\)[{;]|[{;][a-z-]+:/g) ?? [];
  return marks.length > Math.min(line.length, 20_000) / 80;
}

/** Without the prose inside docstrings and block comments, which says nothing either way. */
function withoutDocumentation(lines: readonly string[]): string[] {
  let inString = false;
  let inComment = false;
  return lines.filter((line) => {
    const inside = inString || inComment;
    if ((line.match(BLOCK_QUOTE)?.length ?? 0) % 2 === 1) inString = !inString;
    if (/^\s*\/\*|^=[a-z]/.test(line)) inComment = true;
    if (line.includes('*/') || line.startsWith('=cut')) inComment = false;
    return !inside && line.trim() !== '';
  });
}

function sampleOf(lines: readonly string[]): string[] {
  const step = Math.max(1, lines.length / SAMPLE_LINES);
  const count = Math.min(lines.length, SAMPLE_LINES);
  return Array.from({ length: count }, (_, at) => (lines[Math.floor(at * step)] ?? '').replace(NUMBERED, ''));
}

/** Whether the text is a file's content: code, configuration or markup. */
export function looksLikeSource(lines: readonly string[]): boolean {
  const sample = sampleOf(withoutDocumentation(lines));
  const count = (test: (line: string) => unknown): number => sample.filter(test).length;
  const reported = count((line) => matchLine(REPORTED, line));
  if (reported > sample.length / 10) return false;
  const start = lines.findIndex((line) => line.trim() !== '');
  const [first = '', second = ''] = lines.slice(start, start + 2).map((line) => line.slice(0, 200).trimEnd());
  if (OPENING.test(`${first}\n${second}`) || DECLARATION.test(first) || sample.some(isMinified)) return true;
  const code = count((line) => isCode(line) || matchLine(YAML, line));
  return code >= LEAST_LINES && code >= LEAST_SHARE * sample.length;
}

/** Whether the text is a document in Markdown or a language like it. */
export function looksLikeDocument(lines: readonly string[]): boolean {
  const marked = lines.filter((line) => matchLine(MARKDOWN, line)).length;
  const opens = lines.slice(0, 20).some((line) => matchLine(MARKDOWN, line));
  return opens && marked >= 3 && !lines.slice(0, 20).some((line) => matchLine(REPORTED, line));
}

const LEAST_EMBEDDED = 5;

/** Source inside other output: a declaration at the left margin, and the code that follows it. */
export function findSource(lines: readonly string[]): Range[] {
  const ranges: Range[] = [];
  for (let start = 0; start < lines.length; start++) {
    if ((lines[start]?.charCodeAt(0) ?? 0) <= 32 || !matchLine(DECLARATION, lines[start])) continue;
    let end = start + 1;
    for (let at = end; at < lines.length; at++) {
      const line = lines[at] ?? '';
      if (line.trim() === '') continue;
      if (matchLine(REPORTED, line) || !(/^\s/.test(line) || isCode(line) || matchLine(YAML, line))) break;
      end = at + 1;
    }
    if (end - start >= LEAST_EMBEDDED) ranges.push({ start, end });
    start = end - 1;
  }
  return ranges;
}
