// What the ledger says of a program's outbound calls.
import { groupsOf } from '../../harness/base/maps.js';
import { counted, listed } from '../../harness/base/printable.js';
import type { Ledger, RunEntry } from '../figures/types.js';
import { type Fate, type Traffic, UNHOOKED } from './types.js';

type Calls = Traffic['calls'];

const MOST_MENDS = 10;

export const FATES: Record<Fate, string> = {
  sink: 'taken by a sink',
  stubbed: 'answered by a stub',
  allowed: 'allowed out',
  stopped: 'stopped',
  failed: 'made to fail',
  early: 'made before its server listened',
};

const BOUNDARIES: Record<Traffic['boundary'], string> = {
  sandbox: 'The program ran in a sandbox, which held the calls of all its processes.',
  hooks:
    'The program ran with no sandbox. The hooks held the calls of Python and Node, and of other programs only if those use a proxy. With bubblewrap installed, all are held.',
};

export function trafficSentences({ runs }: Pick<Ledger, 'runs'>): string[] {
  const boundaries = new Set(runs.flatMap(({ traffic }) => traffic?.boundary ?? []));
  const calls = groupsOf(callsIn(runs), ({ call }) => call).map((alike) => {
    const fates = groupsOf(alike, ({ fate }) => fate).map(
      (same) => `${same.reduce((sum, { count }) => sum + count, 0)} ${FATES[same[0].fate]}`,
    );
    return `${alike[0].call} (${fates.join(', ')})`;
  });
  const told = calls.length > 0 ? `Outbound calls: ${listed(calls, 30)}.` : 'It called nothing but its model.';
  return boundaries.size > 0 ? [[...[...boundaries].map((each) => BOUNDARIES[each]), told].join(' ')] : [];
}

/** The calls that these runs had stopped, each once. */
export function stoppedCalls(runs: readonly Pick<RunEntry, 'traffic'>[]): Calls {
  const stopped = callsIn(runs).filter(({ fate }) => fate === 'stopped');
  return groupsOf(stopped, ({ call }) => call).map((alike) => Object.assign({}, ...alike));
}

/** The entries of a pipeline file that would name a call. */
export function entriesFor({
  call,
  protocol,
  carries,
}: Omit<Calls[number], 'count'>): Record<'sink' | 'stub' | 'allow', string> {
  const quoted = JSON.stringify(call);
  const artifact = /^[\w.-]+$/.test(`${carries}`) ? carries : JSON.stringify(carries);
  return {
    sink: `- { ${protocol}: ${quoted}${carries && carries !== 'text' ? `, artifact: ${artifact}` : ''} }`,
    stub: `- { stub: ${quoted}${protocol === 'http' ? ', returns: {}' : ''} }`,
    allow: `- { allow: ${quoted} }`,
  };
}

/** What to add to the pipeline file for each call. */
export function mendFor(calls: Calls): string {
  const mends = calls.slice(0, MOST_MENDS).map((each) => {
    const { sink, stub, allow } = entriesFor(each);
    if (each.call === `${UNHOOKED}:*`)
      return `The sandbox refused a connection that no hook saw, such as that of a driver written in C. Allow its host:port if that is on loopback, and otherwise give "sandbox: false". To do without it, add under "outbound": ${stub}`;
    if (each.byVerifier) return `The verifier makes the call, so add under "outbound": ${allow}`;
    const choice = `under "outbound" the first of these, or the second if the call may really be made: ${stub} ${allow}`;
    return each.carries
      ? `If the spec applies to it, add under "sink": ${sink} If not, add ${choice}`
      : `Add ${choice}`;
  });
  const rest = calls.length - mends.length;
  return [...mends, ...(rest > 0 ? [`Do the same for ${counted(rest, 'more call')}.`] : [])].join(' ');
}

function callsIn(runs: readonly Pick<RunEntry, 'traffic'>[]): Calls {
  return runs.flatMap(({ traffic }) => traffic?.calls ?? []);
}
