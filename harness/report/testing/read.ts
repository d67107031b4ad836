import { parse } from 'csv-parse/sync';
import MarkdownIt from 'markdown-it';
import { SaxesParser } from 'saxes';

/** The elements of an XML 1.0 document, in order. It throws on anything ill formed. */
export function readXml(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes, text: '' }));
  parser.on('text', (text) => {
    if (elements.length > 0 && text.trim()) elements.at(-1).text += text;
  });
  parser.write(xml).close();
  return elements;
}

/** Each test's name, with the element that says how it went. */
export function readJunit(xml) {
  const elements = readXml(xml);
  return Object.fromEntries(
    elements.flatMap(({ tag, name }, at) => (tag === 'testcase' ? [[name, elements[at + 1]]] : [])),
  );
}

export const readCsv = (text) => parse(text, { columns: true });

/** What a renderer that lets HTML through makes of it. */
export function readMarkdown(markdown) {
  const tokens = new MarkdownIt({ html: true }).parse(markdown, {}).flatMap((token) => token.children ?? [token]);
  const contents = (...types) => tokens.filter(({ type }) => types.includes(type)).map(({ content }) => content);
  return {
    text: contents('text', 'fence').join('\n'),
    live: tokens.filter(({ type }) => ['link_open', 'image', 'html_inline', 'code_inline'].includes(type)),
    html: contents('html_block').join(''),
    count: (type) => contents(type).length,
  };
}
