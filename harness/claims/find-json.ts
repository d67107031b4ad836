import { isObject, type JsonObject, tryParse } from '../base/json.js';

/** The JSON objects in a fenced or chatty reply that `wanted` accepts. A wrapper around one is looked into. */
export function objectsIn(text: string, wanted: (object: JsonObject) => boolean): JsonObject[] {
  const found: JsonObject[] = [];
  for (let start = text.indexOf('{'); start >= 0; ) {
    const end = endOfObject(text, start);
    const value = tryParse(text.slice(start, end));
    const taken = isObject(value) && wanted(value);
    if (taken) found.push(value);
    start = text.indexOf('{', taken ? end : start + 1);
  }
  return found;
}

function endOfObject(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (char === '"') inString = !inString;
    else if (inString) index += Number(char === '\\');
    else if (char === '{') depth++;
    else if (char === '}' && --depth === 0) return index + 1;
  }
  return start;
}
