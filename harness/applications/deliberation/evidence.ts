import { MustfailError } from '../../base/error.js';
import { isObject, type Json } from '../../base/json.js';
import { parseJson } from '../../base/parse-json.js';
import { readTextFile } from '../../base/text-file.js';
import { MAX_EVIDENCE_CHARACTERS } from './options.js';

const STARTS_AS_JSON = /^\s*(?:\[\s*["{\]]|\{\s*["}])/;
const PARAGRAPH_BREAK = /\n[^\S\n]*\n|\n(?=\[\d+\] )/;
const NUMBERED_LIST = /^\s*1[.)] /;
const OWN_NUMBER = /^\[(\d+)\]\s+/;

/** The passages of a file: the paragraphs of plain text, or the items of a JSON list. */
export function readPassages(file: string): string[] {
  const text = readTextFile(file, { maxBytes: 4 * MAX_EVIDENCE_CHARACTERS });
  const evidence = passagesOf(text, file)
    .map((passage) => passage.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
  if (evidence.length === 0) refuse(file, 'There is no passage. Write one a paragraph, with blank lines between them.');
  return evidence.map((passage, index) => {
    checkNumber(OWN_NUMBER.exec(passage)?.[1], index, file);
    return passage.replace(OWN_NUMBER, '');
  });
}

function passagesOf(text: string, file: string): string[] {
  if (/\.(?:jsonl|ndjson)$/i.test(file)) {
    const items = text.split('\n').flatMap((line, index) => (line.trim() ? [parseJson(line, file, index + 1)] : []));
    return itemsOf(items, file);
  }
  const isJson = text.trim() !== '' && (/\.json$/i.test(file) || STARTS_AS_JSON.test(text));
  if (isJson) return itemsOf(parseJson(text, file), file);
  return (NUMBERED_LIST.test(text) ? text.replace(/^(\d{1,3})[.)] /gm, '[$1] ') : text).split(PARAGRAPH_BREAK);
}

function itemsOf(value: Json, file: string): string[] {
  const items = isObject(value) ? (value.evidence ?? value.passages) : value;
  if (!Array.isArray(items)) refuse(file, 'Give a list of passages, or an object that has one under "evidence".');
  return items.map((item, index) => {
    const { text, id } = isObject(item) ? item : { text: item, id: undefined };
    if (typeof text !== 'string' || text.trim() === '') {
      refuse(file, `Passage ${index + 1} has no text. Give a string, or an object with one under "text".`);
    }
    checkNumber(/^\d+$/.exec(String(id))?.[0], index, file);
    return text;
  });
}

/** Passages are cited by their place. Under other numbers, a reader would look up the wrong ones. */
function checkNumber(own: string | undefined, index: number, file: string): void {
  if (own === undefined || Number(own) === index + 1) return;
  refuse(file, `Passage ${index + 1} is numbered ${own}. Number the passages in order from 1, or not at all.`);
}

function refuse(file: string, problem: string): never {
  throw new MustfailError('input', `${file}: ${problem}`);
}
