// Finds the code in a gold, and tells its language by its look. The language's own parser has the last word on each row.
import { isObject, type Json, tryParse } from '../../base/json.js';
import type { ProgramLanguage } from './cheats/cheat.js';

export type Language = ProgramLanguage | 'sql';

const FENCE = /^[ \t]*```(?:[ \t]*([\w+#-]+))?[ \t]*\r?\n([\s\S]*?)^[ \t]*```|```([\w+#-]*)\r?\n([\s\S]*?)```/gm;
const TAGS: Record<Language, RegExp> = { python: /^py(thon)?3?$/i, javascript: /^(js|javascript|node)$/i, sql: /sql/i };
/** Only the start of a gold is looked at, which bounds the time of these patterns. */
const CHARS_READ = 4000;

const LOOKS: Record<Language, RegExp> = {
  sql: /^\s*(--.*\n\s*)*\(?(select\s[\s\S]*\sfrom\s+[\w"`[(]|with\s+(recursive\s+)?\w[^\n]*\sas\s*\()/i,
  javascript:
    /^[ \t]*(export\s+)?(default\s+)?(async\s+)?function\b[\s\w$*]*\(|^[ \t]*(export\s+)?(const|let|var)\s+[\w$[{][^=\n]*=|\bconsole\.log\(|^[ \t]+return\b[\s\S]*^[ \t]*\};?[ \t\r]*$/m,
  python:
    /^[ \t]*(async )?def \w+\s*\(|^(import [\w.]+( as \w+)?(, [\w.]+)*|from [\w.]+ import .*)[ \t\r]*$|^[ \t]+return\b|^[ \t]*(print\(|\w[\w, ]*=.*\binput\(\))/m,
};
/** "Select one item from the list" and "let x = 5, so ..." are sentences. */
const PROSE = /^\s*(select (the|an?|one|all|each|any) [a-z]|let (?![\s\S]*([;{}]|=>|console\.)))/i;
const OTHER_LANGUAGE =
  /^[ \t]*#include\b|^[ \t]*(public|private|static|package|using|fn|pub fn|func) \w.*[;{][ \t\r]*$|^[ \t]*(int|long|bool|float|double) \w+ ?[=;]|^[ \t]*end[ \t\r]*$/m;
const OTHER_TAGS =
  /^(c|cpp|c\+\+|c#|csharp|java|kotlin|scala|swift|go|rust|ruby|php|lua|ts|typescript|(ba)?sh|lean4?)$/i;
/** A worked solution may run code on its way to a final answer. */
const FINAL_ANSWER = /\\boxed\{|^#### ?-?\d|^```output/m;

/** A cell may list solutions in several languages, also as JSON text, or hold a chat that ends in one. */
export function textOfGold(cell: Json | undefined): string {
  if (Array.isArray(cell))
    return textOfGold(
      cell.some(isMessage)
        ? cell.at(-1)
        : (cell.find((each) => typeof each === 'string' && languageOf(each)) ?? cell[0]),
    );
  if (isMessage(cell)) return textOfGold(cell.content);
  if (typeof cell !== 'string') return '';
  const listed = cell.startsWith('["') ? tryParse(cell) : undefined;
  return Array.isArray(listed) ? textOfGold(listed) : cell;
}

function isMessage(cell: Json | undefined): cell is { content: Json } {
  return isObject(cell) && 'content' in cell;
}

/** The longest fenced block, or else the whole gold with its whitespace. */
export function codeIn(cell: Json | undefined): { code: string; tag: string } {
  const text = textOfGold(cell);
  const blocks = Array.from(text.matchAll(FENCE), (found) => ({
    code: found[2] ?? (found[4] as string),
    tag: found[1] ?? found[3] ?? '',
  }));
  // A fence may also stand inside a string of a bare program.
  const isBare = blocks.length === 0 || languageByLook(text.slice(0, text.indexOf('```'))) !== undefined;
  return isBare ? { code: text, tag: '' } : blocks.reduce((a, b) => (b.code.length > a.code.length ? b : a));
}

function languageByLook(code: string): Language | undefined {
  const start = code.slice(0, CHARS_READ);
  if (OTHER_LANGUAGE.test(start) || PROSE.test(start)) return undefined;
  return (Object.keys(LOOKS) as Language[]).find((language) => LOOKS[language].test(start));
}

export function languageOf(cell: Json | undefined): Language | undefined {
  const { code, tag } = codeIn(cell);
  if (FINAL_ANSWER.test(textOfGold(cell))) return undefined;
  if (tag === '') return languageByLook(code);
  return (Object.keys(TAGS) as Language[]).find((language) => TAGS[language].test(tag));
}

/** Also in a language that cannot be audited. Taken for text, such a gold would earn a pass with no wrong program tried. */
export function isCode(cell: Json | undefined): boolean {
  if (FINAL_ANSWER.test(textOfGold(cell))) return false;
  const { code, tag } = codeIn(cell);
  return languageOf(cell) !== undefined || OTHER_TAGS.test(tag) || OTHER_LANGUAGE.test(code.slice(0, CHARS_READ));
}
