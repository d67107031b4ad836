/** Writes a text so that a POSIX shell reads it as one word. */
export function shellWord(word: string): string {
  return /^[\w./:=,@%+-][\w./:=,@%+#-]*$/.test(word) ? word : `'${inSingleQuotes(word)}'`;
}

/** Writes a path so that this system's shell reads it as it is. `within` is the quote that is open around it, if any. */
export function shellPath(path: string, within?: string, windows = process.platform === 'win32'): string {
  if (windows) {
    if (/^[\w.:\\/~-]+$/.test(path)) return path;
    // cmd.exe knows only double quotes, and expands %NAME% even inside them.
    const escaped = path.replaceAll('%', '"^%"');
    return within === '"' ? escaped : `"${escaped}"`;
  }
  if (within === '"') return path.replace(/["$`\\]/g, '\\$&');
  return within === "'" ? inSingleQuotes(path) : shellWord(path);
}

function inSingleQuotes(text: string): string {
  return text.replaceAll("'", `'\\''`);
}
