import { isObject, type Json } from '../base/json.js';
import { pathOf } from '../base/pointer.js';
import { bytesOf } from '../spec/bytes.js';
import type { Clause, Example } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import type { Edit, Site } from './edits/types.js';
import { traitOf } from './labels.js';
import { type Path, partAt, withPart } from './parts.js';
import { isolating } from './per-clause.js';
import { madeFrom, prove, proveWithNeighbour } from './prove.js';
import { repair } from './repair.js';
import { brokenBy, type Drawing, pathsOf, siteOf } from './site.js';
import type { Draw, DrawnControl } from './types.js';

const LONG_LIST = 120;

/** The edges of one clause, made from one good artifact. */
export function probesOf(drawing: Drawing, clause: Clause, base: Example): DrawnControl[] {
  const [editor, paths] = [editorOf(clause.data), pathsOf(clause, base)];
  if (editor === undefined || paths.length === 0) return [];
  const site = siteOf(drawing, clause, base, drawing.random.pick(paths));
  const edits = [...editor.probes(site), ...(editor.mayBeAbsent ? [] : misshapen(site))];
  return [...edits.flatMap((edit) => probeOf(drawing, clause, base, site, edit)), ...inItems(drawing, clause, base)];
}

/** The parts of one clause, and the probes that test them. */
export function partProbes(drawing: Drawing, clause: Clause, base: Example): Pick<Draw, 'controls' | 'parts'> {
  const site = siteOf(drawing, clause, base, drawing.random.pick(pathsOf(clause, base)));
  const { names = [], edits = [] } = editorOf(clause.data)?.parts?.(site) ?? {};
  return {
    controls: edits.flatMap((edit) => probeOf(drawing, clause, base, site, edit)),
    parts: names.map((part) => ({ clause: clause.id, part })),
  };
}

export function probeOf(drawing: Drawing, clause: Clause, base: Example, site: Site, edit: Edit): DrawnControl[] {
  const { spec } = drawing;
  const { label, value, expect = 'fail', neighbour, malformed, part } = edit;
  const edited = site.put(value);
  // A probe that also breaks another clause is rejected for that one, so the others are mended where they can be.
  const mendable = value !== undefined && traitOf(label) !== 'misshapen' && !site.holds(value);
  const example = (mendable && repair(drawing, edited, clause)) || edited;
  return proveWithNeighbour(spec, {
    ...madeFrom(spec, base, example),
    kind: 'probe',
    label,
    expect,
    clause: clause.id,
    // Once a repair has changed the text, the weakening that it was found for may no longer accept it.
    part: partAt(example.artifact, site.path) === value ? part : undefined,
    leeway: malformed ? 'malformed' : undefined,
    neighbour: neighbour === undefined ? undefined : bytesOf(spec, site.put(neighbour).artifact),
  });
}

function emptied(value: Json): Json {
  return typeof value === 'string' ? '' : Array.isArray(value) ? [] : isObject(value) ? {} : null;
}

/** A part that is empty, absent or of another type. */
function misshapen({ path, value, depth }: Site): Edit[] {
  if (path.length === 0) return [];
  const edits: Edit[] = [
    { label: 'empty', value: emptied(value), malformed: true },
    { label: 'missing-field', value: undefined, malformed: true },
    { label: 'wrong-type', value: Array.isArray(value) ? true : ['none'], malformed: true },
  ];
  return depth === 'audit' ? edits : edits.slice(0, 2);
}

/** A violation in the first, a middle and the last item of the innermost list that the clause is about. */
function inItems(drawing: Drawing, clause: Clause, start: Example): DrawnControl[] {
  const star = pathOf(clause.data.at ?? '').lastIndexOf('*');
  if (star < 0) return [];
  const list = pathsOf(clause, start)[0]?.slice(0, star) ?? [];
  const base = withItems(drawing, start, list, 3);
  const paths = pathsOf(clause, base);
  const places = [
    ['first-item', 0],
    ['last-item', paths.length - 1],
    ['middle-item', Math.floor(paths.length / 2)],
  ] as const;
  const short = places.slice(0, Math.min(3, paths.length)).flatMap(([label, index]): DrawnControl[] => {
    for (const control of isolating(drawing, clause, base, paths.slice(index, index + 1))) {
      if (control.leeway !== 'open') return [{ ...control, kind: 'probe', label }];
    }
    return [];
  });
  return drawing.depth === 'gate' ? short : [...short, ...lateItem(drawing, clause, start, list)];
}

function lateItem(drawing: Drawing, clause: Clause, start: Example, list: Path): DrawnControl[] {
  const base = withItems(drawing, start, list, LONG_LIST);
  if (base === start) return [];
  const inList = pathsOf(clause, base).filter((path) => list.every((step, index) => path[index] === step));
  for (const control of isolating(drawing, clause, base, inList.slice(-1))) {
    // A verifier may refuse so long a list for its length or its repeats, so a rejection does not show that it looked.
    if (control.leeway !== 'open') return [{ ...control, kind: 'probe', label: 'late-item', leeway: 'malformed' }];
  }
  return [];
}

function withItems({ spec }: Drawing, base: Example, path: Path, count: number): Example {
  const list = partAt(base.artifact, path);
  if (!Array.isArray(list) || list.length === 0 || list.length >= count) return base;
  const items = Array.from({ length: count }, (_, index) => list[index % list.length] ?? null);
  const grown = { ...base, artifact: withPart(base.artifact, path, items) };
  return brokenBy(spec, grown).length === 0 ? grown : base;
}

/** The edges of the artifact as a whole. */
export function wholeProbes({ spec, depth }: Drawing, base: Example): DrawnControl[] {
  const bytes = bytesOf(spec, base.artifact);
  const edges: [label: string, bytes: string][] = [['empty', bytesOf(spec, emptied(base.artifact))]];
  if (depth === 'audit' && spec.data.artifact === 'text') edges.push(['empty', ' \n']);
  if (depth === 'audit' && spec.data.artifact === 'json')
    edges.push(['not-json', bytes.slice(0, -1)], ['empty', 'null']);
  const probe = { kind: 'probe', expect: 'fail', leeway: 'malformed', context: base.context, base: bytes } as const;
  return edges.flatMap(([label, edge]) => prove(spec, { ...probe, label, bytes: edge }) ?? []);
}
