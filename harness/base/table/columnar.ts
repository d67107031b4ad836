// Writes the rows of Parquet and Arrow as JSON. Their schemas tell what JavaScript's values do not: that 18 is a float,
// and where the point of a decimal stands.
import type { DataType, Field } from '@uwdata/flechette';
import Big from 'big.js';
import type { SchemaTree } from 'hyparquet';
import { parseExact } from '../exact-json.js';

/** A decimal comes as its digits, and is written with `scale` of them after the point. */
interface Shape {
  float?: boolean;
  day?: boolean;
  scale?: number;
  item?: Shape;
  fields?: Map<string, Shape>;
}

/** It is decoded a row group at a time, so the largest group sets the memory. `bytes` are given if it was unpacked. */
export async function* parquetRows(file: string, bytes?: Uint8Array): AsyncGenerator<Iterable<string>> {
  const [parquet, { compressors }] = await Promise.all([import('hyparquet'), import('hyparquet-compressors')]);
  const source = bytes ? new Uint8Array(bytes).buffer : await parquet.asyncBufferFromFile(file);
  const metadata = await parquet.parquetMetadataAsync(source);
  const shape = shapeOfParquet(parquet.parquetSchema(metadata));
  // The library would round a decimal to a double, so it is told that there is none.
  for (const element of metadata.schema.filter(({ converted_type }) => converted_type === 'DECIMAL'))
    Object.assign(element, { converted_type: undefined, logical_type: undefined });
  const parsers = { jsonFromBytes: (json?: Uint8Array) => json && parseExact(Buffer.from(json).toString()) };
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const options = { file: source, metadata, compressors, parsers, rowStart, rowEnd, utf8: false };
    yield written(await parquet.parquetReadObjects(options), shape);
    rowStart = rowEnd;
  }
}

function shapeOfParquet({ element, children }: SchemaTree): Shape {
  const { type, converted_type: kind, scale = 0 } = element;
  const [repeated] = children;
  if (repeated === undefined)
    return kind === 'DECIMAL' ? { scale } : { float: type === 'DOUBLE' || type === 'FLOAT', day: kind === 'DATE' };
  if (kind === 'MAP') return { item: shapeOfParquet(repeated.children[1] ?? repeated) };
  if (kind === 'LIST')
    return { item: shapeOfParquet((repeated.children.length === 1 && repeated.children[0]) || repeated) };
  return { fields: new Map(children.map((child) => [child.element.name, shapeOfParquet(child)])) };
}

/** An Arrow stream, as Hugging Face saves a data set, or an Arrow file, which Feather also is. */
export async function* arrowRows(bytes: Uint8Array): AsyncGenerator<Iterable<string>> {
  const [arrow, zstd, { default: lz4 }] = await Promise.all([
    import('@uwdata/flechette'),
    import('fzstd'),
    import('lz4js'),
  ]);
  const { CompressionType, Type } = arrow;
  const encode = (): never => {
    throw new Error('Arrow is only read.');
  };
  arrow.setCompressionCodec(CompressionType.ZSTD, { encode, decode: (packed) => aligned(zstd.decompress(packed)) });
  arrow.setCompressionCodec(CompressionType.LZ4_FRAME, {
    encode,
    decode: (packed, size) => lz4.decompress(packed, size),
  });

  const shapeOf = (type: DataType): Shape => {
    if (type.typeId === Type.Dictionary) return shapeOf(type.dictionary);
    if (type.typeId === Type.Decimal) return { scale: type.scale };
    if (type.typeId === Type.Struct) return shapeOfFields(type.children);
    if (type.typeId === Type.Map) return { item: [...(shapeOf(type.children[0].type).fields?.values() ?? [])][1] };
    if ('children' in type) return { item: shapeOf(type.children.at(-1)?.type as DataType) };
    return { float: type.typeId === Type.Float, day: type.typeId === Type.Date };
  };
  const shapeOfFields = (fields: Field[]): Shape => ({
    fields: new Map(fields.map(({ name, type }) => [name, shapeOf(type)])),
  });
  const table = arrow.tableFromIPC(aligned(bytes), {
    useBigInt: true,
    useDecimalInt: true,
    useDate: true,
    useMap: true,
  });
  yield written(table, shapeOfFields(table.schema.fields));
}

/** Arrow's views of numbers need bytes that start their buffer. */
function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset === 0 ? bytes : new Uint8Array(bytes);
}

function* written(rows: Iterable<unknown>, shape: Shape): Generator<string> {
  for (const row of rows) yield jsonOf(row, shape);
}

/** Bytes, such as an image's, have no form in JSON and become `null`. */
function jsonOf(value: unknown, shape: Shape = {}): string {
  if (value === undefined || value === null) return 'null';
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && shape.item))
    return `[${Array.from(value as unknown[], (item) => jsonOf(item, shape.item ?? shape))}]`;
  if (shape.scale !== undefined) return decimalOf(value, shape.scale);
  if (ArrayBuffer.isView(value)) return 'null';
  if (typeof value === 'bigint') return String(value);
  if (shape.float && Number.isSafeInteger(value)) return `${value}.0`;
  if (value instanceof Date) return JSON.stringify(shape.day ? value.toJSON()?.slice(0, 10) : value);
  if (typeof value !== 'object') return JSON.stringify(value);
  const field = ([key, item]: [unknown, unknown]): string =>
    `${JSON.stringify(String(key))}:${jsonOf(item, shape.item ?? shape.fields?.get(String(key)))}`;
  return `{${(value instanceof Map ? [...value] : Object.entries(value)).map(field)}}`;
}

/** A reader of JSON would round a fraction that a double cannot hold, so that one is written as a text. */
function decimalOf(digits: unknown, scale: number): string {
  const whole =
    digits instanceof Uint8Array
      ? BigInt.asIntN(8 * digits.length, BigInt(`0x0${Buffer.from(digits).toString('hex')}`))
      : digits;
  const decimal = new Big(`${whole}e${-scale}`);
  const text = decimal.toFixed(Math.max(0, scale));
  return scale <= 0 || decimal.eq(Number(text)) ? text : `"${text}"`;
}
