import { posix } from 'node:path';
import { MustfailError } from '../../base/error.js';
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';
import { pathOf, pointerOf, valueAt } from '../../base/pointer.js';
import { type Draft, draftOf, subschemasOf } from './drafts.js';

/** A document, or a part of one that has its own `$id`. */
export interface Resource {
  /** Relative to the root document, whose own is empty. */
  file: string;
  draft: Draft;
  uri: string;
  pointer: string;
  schema: Json;
  anchors: Map<string, Location>;
  /** `$recursiveAnchor` is the one with the empty name. */
  dynamicAnchors: Map<string, Location>;
}

export interface Location {
  pointer: string;
  schema: Json;
  resource: Resource;
}

export interface Documents {
  root: Location;
  inside(parent: Location, path: readonly string[]): Location;
  resolve(from: Location, keyword: string, reference: string): Location;
}

/** `read` gives the document at a path relative to the root, or `undefined` if there is none. */
export function openDocuments(root: Json, read: (file: string, draft: Draft) => Json | undefined): Documents {
  const byUri = new Map<string, Resource>();
  const byPointer = new Map<string, Resource>();

  function index(schema: Json, pointer: string, outer: Resource): void {
    if (!isObject(schema)) return;
    const [address, fragment] = typeof schema.$id === 'string' ? schema.$id.split('#') : [];
    const resource = address ? add({ ...outer, uri: absolute(address, outer.uri), pointer, schema }) : outer;
    const location = { pointer, schema, resource };
    for (const name of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof name === 'string') resource.anchors.set(name, location);
    }
    if (typeof schema.$dynamicAnchor === 'string') resource.dynamicAnchors.set(schema.$dynamicAnchor, location);
    if (schema.$recursiveAnchor === true) resource.dynamicAnchors.set('', location);
    for (const [path, part] of subschemasOf(schema)) index(part, pointer + pointerOf(path), resource);
  }

  function add(known: Omit<Resource, 'anchors' | 'dynamicAnchors'>): Resource {
    const resource = { ...known, anchors: new Map(), dynamicAnchors: new Map() };
    if (!byUri.has(resource.uri)) byUri.set(resource.uri, resource);
    byPointer.set(resource.pointer, resource);
    return resource;
  }

  function open(file: string, schema: Json, inherited?: Draft): Resource {
    const pointer = `${file}#`;
    const uri = `bundle://${byPointer.size}/`;
    index(schema, pointer, add({ file, draft: draftOf(schema, file, inherited), uri, pointer, schema }));
    return byPointer.get(pointer) as Resource;
  }

  function resourceAt(address: string, from: Resource): Resource | undefined {
    const known = address === '' ? from : byUri.get(absolute(address, from.uri));
    const file = known ? undefined : fileAt(address, from);
    if (file === undefined) return known;
    const opened = byPointer.get(`${file}#`);
    const document = opened ? undefined : read(file, from.draft);
    if (document === undefined) return opened;
    // A bundle does not know the name of its root, so a way back to it is known by its content.
    const isRoot = !file.includes('/') && jsonText(document) === jsonText(root);
    return isRoot ? top : open(file, document, from.draft);
  }

  function inside(parent: Location, path: readonly string[]): Location {
    return path.reduce((outer, name) => {
      const step = pointerOf([name]);
      const pointer = outer.pointer + step;
      return {
        pointer,
        schema: valueAt(outer.schema, step) ?? null,
        resource: byPointer.get(pointer) ?? outer.resource,
      };
    }, parent);
  }

  function resolve(from: Location, keyword: string, reference: string): Location {
    const refusal = (reason: string): MustfailError =>
      new MustfailError('input', `${from.pointer}/${keyword} refers to ${JSON.stringify(reference)}, ${reason}.`);
    const [address = '', fragment = ''] = reference.split('#');
    const resource = resourceAt(address, from.resource);
    if (!resource) {
      throw refusal(
        isRelative(address)
          ? 'but there is no such file. Paths are relative to the file that holds the reference'
          : 'but only local files are read. Save that schema beside this one and refer to it by a relative path',
      );
    }
    const name = decoded(fragment);
    const target = /^(\/|$)/.test(name) ? inside(startOf(resource), pathOf(name)) : resource.anchors.get(name);
    if (target && (isObject(target.schema) || typeof target.schema === 'boolean')) return target;
    throw refusal('but there is no schema at that place. Correct the reference');
  }

  const top = open('', root);
  return { root: startOf(top), inside, resolve };
}

function startOf(resource: Resource): Location {
  return { pointer: resource.pointer, schema: resource.schema, resource };
}

/** An address in the same folder as the referrer's `$id` stands for the file of that name beside it. */
function fileAt(address: string, from: Resource): string | undefined {
  const metaSchema = /^https?:\/\/(json-schema\.org\/.+)/.exec(address)?.[1];
  if (metaSchema) return metaSchema;
  const folder = from.uri.slice(0, from.uri.lastIndexOf('/') + 1);
  const path = address.startsWith(folder) ? address.slice(folder.length) : address;
  return path && isRelative(path) ? posix.join(posix.dirname(from.file), decoded(path)) : undefined;
}

function isRelative(address: string): boolean {
  return !/^([a-z][a-z\d+.-]*:|[/\\])/i.test(address);
}

function absolute(address: string, base: string): string {
  return URL.canParse(address, base) ? new URL(address, base).href : address;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
