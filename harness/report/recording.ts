import { basename, resolve } from 'node:path';
import { ReadExchange } from '../../ledger/run/calls.js';
import { costText } from '../../ledger/text/figures.js';
import { costOfReply, sumCosts } from '../../recorder/cost.js';
import { attemptsByCall } from '../../recorder/read.js';
import { readRecording } from '../../recorder/recording.js';
import { createTally, describeSummary } from '../../recorder/tally.js';
import { counted, printable } from '../base/printable.js';
import { modelTurns } from './blocks.js';
import { entryOf } from './entries.js';
import type { Lead } from './page.js';
import type { Reporter } from './types.js';

export const recordingReporter: Reporter = {
  async terminal(dir) {
    const { lead, totals } = read(dir);
    return `${printable(lead.finding)}\n${totals}`;
  },

  async view(dir, tell) {
    const { lead, calls } = read(dir);
    const items = calls.map(({ number, attempts, request: { model }, reply: { stop }, cost, whole }) => {
      const sentence = `${model || 'The endpoint'} was called, and its reply stopped with "${stop}".`;
      tell?.({ sentence, panels: [], steps: attempts.flatMap(modelTurns(false)) });
      const ending = { text: stop, mark: whole ? undefined : ('unsure' as const) };
      const figures = [{ text: model }, ending, { text: costText(cost) }];
      return { id: `call-${number}`, figures, facets: { model: [model], stop: [stop] } };
    });
    const list = { title: 'Calls', noun: 'call', header: ['Call', 'Model', 'Stop', 'Cost'], items };
    const entries = calls.flatMap(({ number, reply, whole }) => {
      const summary = reply.error ?? 'The reply was cut off.';
      const finding = { id: `call-${number}`, kind: 'no-reply', severity: 'unmeasured', summary, fault: '' } as const;
      return whole ? [] : [entryOf(finding, [`call ${number}`], { title: summary, blocks: [] })];
    });
    const subjects = calls.map(({ number }) => ({ name: `call ${number}` }));
    const overview = { layers: [], tables: [], list };
    return { id: 'record', properties: {}, lead, entries, subjects, tables: [], overview };
  },

  async rows(dir) {
    const tokens = ['input', 'cached', 'output', 'reasoning'] as const;
    return [
      ['call', 'attempts', 'model', 'stop', ...tokens, 'cost', 'error'],
      ...read(dir).calls.map(({ number, attempts, request, reply, cost }) => [
        ...[number, attempts.length, request.model, reply.stop],
        ...[...tokens.map((kind) => reply.usage?.[kind] ?? null), cost, reply.error],
      ]),
    ];
  },
};

/** A call as its caller saw it: the request and reply of its last attempt, and the cost of them all. */
interface RecordedCall extends Pick<ReadExchange, 'request' | 'reply'> {
  number: number;
  attempts: ReadExchange[];
  cost: number | null;
  whole: boolean;
}

function read(dir: string): { lead: Lead; totals: string; calls: RecordedCall[] } {
  const { exchanges, prices } = readRecording(dir);
  const tally = createTally(prices);
  for (const exchange of exchanges) tally.add(exchange);
  const calls = attemptsByCall(exchanges).map((stored): RecordedCall => {
    const attempts = stored.map((exchange) => new ReadExchange(exchange));
    const { exchange, request, reply } = attempts.at(-1) as ReadExchange;
    const cost = sumCosts(attempts.map((each) => costOfReply(each.exchange, each.reply, request.model, prices)));
    return {
      number: exchange.call,
      attempts,
      request,
      reply,
      cost,
      whole: !['failed', 'cut_off'].includes(reply.stop),
    };
  });
  const broken = calls.filter(({ whole }) => !whole).length;
  const totals = describeSummary(tally.summary());
  const lead: Lead = {
    name: basename(resolve(dir)),
    mark: broken > 0 ? 'unsure' : 'good',
    badge: 'Recording',
    finding: `The recording holds ${counted(calls.length, 'call')}${broken > 0 ? `, ${broken} without a whole reply` : ''}.`,
    headline: 'A recording shows what was said. It judges no verifier.',
    sentences: totals.split('\n').map((line) => line.trim().replace(/ {2,}/, ': ')),
  };
  return { lead, totals, calls };
}
