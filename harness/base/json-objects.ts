import { MustfailError } from './error.js';

export const MAX_ROW_CHARS = 32 * 1024 * 1024;

/**
 * Finds the objects that stand one after another or in an array, however they are spread over lines, and gives those of
 * each piece of the text together. `parse` must throw if an object's text is broken. `columns` are for a message.
 */
export function* jsonObjects<Row>(
  pieces: Iterable<string>,
  file: string,
  columns: readonly string[],
  parse: (json: string, line: number) => Row,
): Generator<Row[]> {
  // A string that has no closing quote goes on in the next piece, or is broken.
  const token = /"[^"\\\n]*(?:\\.[^"\\\n]*)*("?)|[{}]/g;
  const between = /[^\s,\ufeff]/g;
  let [text, line, at, depth, inArray] = ['', 1, 0, 0, false];
  const drop = (length: number): void => {
    const dropped = text.slice(0, length);
    for (let next = dropped.indexOf('\n'); next !== -1; next = dropped.indexOf('\n', next + 1)) line++;
    [text, at] = [text.slice(length), 0];
  };

  function nextRow(): Row | undefined {
    while (depth === 0) {
      between.lastIndex = 0;
      drop(between.exec(text)?.index ?? text.length);
      if (text === '') return undefined;
      if (text[0] === '{') break;
      if (text[0] !== (inArray ? ']' : '[')) {
        const example = columns.map((column) => `"${column}": ...`).join(', ');
        throw new MustfailError('input', `${file}:${line}: Each row must be an object such as {${example}}.`);
      }
      inArray = !inArray;
      drop(1);
    }
    token.lastIndex = at;
    for (let found = token.exec(text); found; found = token.exec(text)) {
      const isOpenString = found[1] === '';
      if (isOpenString && token.lastIndex >= text.length - 1) return undefined;
      at = token.lastIndex;
      if (found[1] === undefined) depth += found[0] === '{' ? 1 : -1;
      if (depth > 0 && !isOpenString) continue;
      const row = parse(text.slice(0, at), line);
      drop(at);
      return row;
    }
    at = text.length;
    return undefined;
  }

  for (const piece of pieces) {
    text += piece;
    const rows: Row[] = [];
    for (let row = nextRow(); row; row = nextRow()) rows.push(row);
    yield rows;
    if (text.length > MAX_ROW_CHARS) {
      throw new MustfailError('input', `${file}:${line}: This row is not closed, or is over the limit of 32 MB.`);
    }
  }
  if (text !== '') parse(text, line);
  if (inArray)
    throw new MustfailError('input', `${file}:${line}: The array is not closed, so the file may be cut short.`);
}
