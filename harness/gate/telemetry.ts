// Spans and counters for the user's own OpenTelemetry SDK. They hold digests, names and counts. They never hold an
// artifact, a context, or a reason or error message, since a verifier's words may quote either.
import { createRequire } from 'node:module';
import type * as OpenTelemetry from '@opentelemetry/api';
import { codeOf } from '../base/error.js';
import type { Spec } from '../spec/types.js';
import type { Round, RoundPlan } from './round.js';
import type { GateMode, Outcome, Receipt, Refusal } from './types.js';

export interface Telemetry {
  verify(work: () => Promise<Receipt>): Promise<Receipt>;
  round(plan: RoundPlan, work: () => Promise<Round>): Promise<Round>;
  deliver(digest: () => string, work: () => Promise<Outcome>): Promise<Outcome>;
}

type Attributes = OpenTelemetry.Attributes;

const COUNTERS = {
  verifications: 'Receipts issued, by the verdict on the artifact',
  rounds: 'Rounds of controls, by whether they held',
  controls: 'Verdicts on controls, by clause, expected verdict and assessment',
  deliveries: 'Decisions on a delivery, by whether it went out',
  refusals: 'Guards that refused a delivery, or would have in shadow mode',
};

const NONE: Telemetry = { verify: (work) => work(), round: (_, work) => work(), deliver: (_, work) => work() };

let installed: typeof OpenTelemetry | null | undefined;

export function createTelemetry(spec: Spec, mode: GateMode): Telemetry {
  if (installed === undefined) installed = loadApi();
  if (installed === null) return NONE;
  const { trace, metrics, SpanStatusCode } = installed;
  const common = { 'mustfail.spec.id': spec.data.id, 'mustfail.mode': mode };
  let counters = new Map<string, OpenTelemetry.Counter>();
  let provider: OpenTelemetry.MeterProvider | undefined;

  function count(name: keyof typeof COUNTERS, attributes: Attributes): void {
    // A counter stays with the provider that made it, and the SDK may be started after the gate.
    if (provider !== metrics.getMeterProvider()) [provider, counters] = [metrics.getMeterProvider(), new Map()];
    const counter =
      counters.get(name) ??
      metrics.getMeter('mustfail').createCounter(`mustfail.${name}`, { description: COUNTERS[name] });
    counters.set(name, counter);
    counter.add(1, { ...common, ...attributes });
  }

  function inSpan<T>(
    name: string,
    work: () => Promise<T>,
    report: (value: T, span: OpenTelemetry.Span) => void,
    root = false,
  ): Promise<T> {
    const attributes = { ...common, 'mustfail.spec.digest': spec.digest };
    return trace.getTracer('mustfail').startActiveSpan(`mustfail.${name}`, { attributes, root }, async (span) => {
      try {
        const value = await work();
        report(value, span);
        return value;
      } catch (error) {
        span.setAttribute('error.type', error instanceof Error ? error.name : typeof error);
        span.setStatus({ code: SpanStatusCode.ERROR });
        throw error;
      } finally {
        span.end();
      }
    });
  }

  return {
    verify: (work) =>
      inSpan('verify', work, ({ verdict, digests, refusals, controls }, span) => {
        count('verifications', { 'mustfail.verdict': verdict });
        span.setAttributes({
          'mustfail.artifact.digest': digests.artifact,
          'mustfail.context.digest': digests.context,
          'mustfail.verdict': verdict,
          'mustfail.controls.count': controls.count,
          'mustfail.refusals': guardsOf(refusals),
        });
      }),

    round: ({ live, detached }, work) =>
      inSpan(
        'round',
        work,
        ({ answers, controls, refusals, held }, span) => {
          const result = { 'mustfail.round.held': held, 'mustfail.round.from': live ? 'artifact' : 'examples' };
          count('rounds', result);
          for (const {
            control: { clause, expect },
            assessment,
          } of answers) {
            const aim = clause === null ? {} : { 'mustfail.clause': clause };
            count('controls', { ...aim, 'mustfail.expect': expect, 'mustfail.assessment': assessment });
          }
          span.setAttributes({
            ...result,
            'mustfail.controls.count': controls.count,
            'mustfail.refusals': guardsOf(refusals),
          });
        },
        detached,
      ),

    deliver: (digest, work) =>
      inSpan('deliver', work, (outcome, span) => {
        const guards = guardsOf(outcome.wouldRefuse ?? (outcome.delivered ? [] : outcome.refusals));
        count('deliveries', { 'mustfail.delivered': outcome.delivered });
        for (const guard of guards) count('refusals', { 'mustfail.guard': guard });
        if (!span.isRecording()) return;
        span.setAttributes({
          'mustfail.artifact.digest': digest(),
          'mustfail.delivered': outcome.delivered,
          'mustfail.refusals': guards,
        });
      }),
  };
}

function guardsOf(refusals: readonly Refusal[]): string[] {
  return refusals.map(({ guard }) => guard);
}

function loadApi(): typeof OpenTelemetry | null {
  try {
    return createRequire(import.meta.url)('@opentelemetry/api');
  } catch (error) {
    if (codeOf(error) === 'MODULE_NOT_FOUND') return null;
    throw error;
  }
}
