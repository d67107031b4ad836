import assert from 'node:assert';
import { context as active, metrics, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { createGate } from 'mustfail';
import { afterEach, expect, test } from 'vitest';
import { blindToLegacy, context, drafts, honest, present, serve, spec } from './testing/refund.js';

class Reader extends MetricReader {
  async onShutdown() {}
  async onForceFlush() {}
}

function startSdk() {
  const [exporter, reader] = [new InMemorySpanExporter(), new Reader()];
  active.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  const counters = async () =>
    (await reader.collect()).resourceMetrics.scopeMetrics[0].metrics.flatMap(({ descriptor, dataPoints }) =>
      dataPoints.map(({ attributes, value }) => ({ name: descriptor.name, value, ...attributes })),
    );
  return { spans: () => exporter.getFinishedSpans(), counters };
}

afterEach(() => {
  for (const api of [active, trace, metrics]) api.disable();
});

test('an SDK that is started after the gate gets its spans, with digests, and its counters', async () => {
  const verifier = (...call) =>
    trace.getTracer('judge').startActiveSpan('judge', (span) => span.end()) ?? blindToLegacy(...call);
  const gate = createGate({ spec, verifier, guards: ['clause_control', 'cross_check'] });
  await serve(gate, drafts.good, context);
  const { spans, counters } = startSdk();
  const receipt = await gate.verify(drafts.second, context);
  await present(gate, drafts.second, receipt);

  const parentOf = (span) =>
    spans().find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId)?.name;
  expect(spans().map((span) => [span.name, parentOf(span)])).toEqual([
    ...Array(3).fill(['judge', 'mustfail.round']),
    ['mustfail.round', 'mustfail.verify'],
    ['mustfail.verify', undefined],
    ['mustfail.deliver', undefined],
  ]);
  const common = {
    'mustfail.artifact.digest': receipt.digests.artifact,
    'mustfail.refusals': ['clause_control', 'cross_check'],
  };
  expect(
    spans()
      .slice(-2)
      .map(({ attributes }) => attributes),
  ).toMatchObject([
    { ...common, 'mustfail.verdict': 'pass', 'mustfail.context.digest': receipt.digests.context },
    { ...common, 'mustfail.delivered': false, 'mustfail.spec.digest': spec.digest },
  ]);
  expect(await counters()).toEqual(
    expect.arrayContaining(
      [
        { name: 'mustfail.verifications', 'mustfail.verdict': 'pass' },
        { name: 'mustfail.rounds', 'mustfail.round.held': false },
        { name: 'mustfail.controls', 'mustfail.clause': 'no-legacy', 'mustfail.assessment': 'wrong' },
        { name: 'mustfail.deliveries', 'mustfail.delivered': false },
        { name: 'mustfail.refusals', 'mustfail.guard': 'cross_check' },
      ].map((point) => expect.objectContaining({ ...point, value: 1 })),
    ),
  );
});

test('nothing holds an artifact or a context, even where the verifier or send quotes one', async () => {
  const { spans, counters } = startSdk();
  const quote = (draft) => assert.fail(draft);
  await serve(createGate({ spec, verifier: quote }), drafts.good, context);
  await serve(createGate({ spec, verifier: (reason) => ({ verdict: 'fail', reason }) }), drafts.good, context);
  const gate = createGate({ spec, verifier: honest });
  await expect(gate.deliver(drafts.good, context, await gate.verify(drafts.good, context), quote)).rejects.toThrow(
    'paid',
  );
  expect(spans().at(-1)).toMatchObject({ status: { code: 2 }, attributes: { 'error.type': 'AssertionError' } });
  const exported = [spans().map(({ attributes, events, status }) => [attributes, events, status]), await counters()];
  expect(JSON.stringify(exported)).not.toMatch(/REF-|paid/);
});

test("a background round is a trace of its own, not part of a request's", async () => {
  const { spans } = startSdk();
  const gate = createGate({ spec, verifier: honest, controlsEvery: { verifications: 1, background: true } });
  await gate.ready();
  await gate.verify(drafts.good, context);
  await gate.ready();
  expect(
    spans()
      .filter(({ name }) => name === 'mustfail.round')
      .map((span) => span.parentSpanContext),
  ).toEqual([undefined, undefined]);
});
