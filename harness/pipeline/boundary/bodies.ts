// Decodes a request, a response or a mail into the parts that a sink's `artifact` and `context` can name.
import type { IncomingHttpHeaders } from 'node:http';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import { createParser } from 'eventsource-parser';
import { MAX_BODY_BYTES } from '../../../recorder/call.js';
import { tryParseExact } from '../../base/exact-json.js';
import type { JsonObject } from '../../base/json.js';

const FORM = /^(application\/x-www-form-urlencoded|multipart\/form-data)/i;

/** Has `body`, `query` and `path`, and `json` or `form` if the body is one. Many clients send JSON with no such type. */
export async function partsOfRequest(url: URL, headers: IncomingHttpHeaders, sent: Buffer): Promise<JsonObject> {
  const [bytes, type = ''] = [unpacked(headers, sent), headers['content-type']];
  const parts = partsOfText(bytes.toString());
  const fields = async (): Promise<JsonObject> => {
    const form = await new Response(new Uint8Array(bytes), { headers: { 'content-type': type } }).formData();
    const texts = [...form].map(async ([name, value]) => [
      name,
      typeof value === 'string' ? value : await value.text(),
    ]);
    return { form: Object.fromEntries(await Promise.all(texts)) };
  };
  return {
    ...(FORM.test(type) && !('json' in parts) && (await fields())),
    ...parts,
    query: Object.fromEntries(url.searchParams),
    path: url.pathname.split('/').slice(1).map(unescaped),
  };
}

/** One entry for each event of a stream or each line of JSON, and otherwise one for the whole body. */
export function partsOfResponse(headers: IncomingHttpHeaders, sent: Buffer): JsonObject[] {
  const [text, type = ''] = [unpacked(headers, sent).toString(), headers['content-type']];
  if (/ndjson|jsonl/.test(type)) return text.split('\n').filter(Boolean).map(partsOfText);
  if (!type.startsWith('text/event-stream')) return [partsOfText(text)];
  const events: JsonObject[] = [];
  createParser({ onEvent: ({ data }) => data === '[DONE]' || events.push(partsOfText(data)) }).feed(`${text}\n\n`);
  return events;
}

/** Has `subject`, `text`, `html`, `to` and `attachments`. A mail with no plain text has its HTML as `text` too. */
export async function partsOfMail(source: Buffer, to: string[]): Promise<JsonObject> {
  const mail = await (await import('postal-mime')).default.parse(source, { attachmentEncoding: 'utf8' });
  // SMTP ends every line with CRLF, and the last one too, whatever the program wrote.
  const [text, html] = [mail.text, mail.html].map((body) => body?.replaceAll('\r\n', '\n').replace(/(?<!\n)\n+$/, ''));
  const attachments = mail.attachments.map(({ content }) => String(content));
  return { text: text ?? html ?? '', subject: mail.subject ?? '', ...(html && { html }), to, attachments };
}

export function partsOfText(body: string): JsonObject {
  const json = tryParseExact(body);
  return { ...(json !== undefined && { json }), body };
}

function unpacked(headers: IncomingHttpHeaders, bytes: Buffer): Buffer {
  const encoding = headers['content-encoding'] ?? 'identity';
  if (encoding === 'identity') return bytes;
  return (encoding === 'br' ? brotliDecompressSync : unzipSync)(bytes, { maxOutputLength: MAX_BODY_BYTES });
}

function unescaped(segment: string): string {
  return String(new URLSearchParams(`_=${segment.replaceAll('&', '%26')}`).get('_'));
}
