// One run of a user's own program, told step by step.

import { type Sighting, sightingsOf } from '../../../ledger/pipeline/outcome.js';
import { wordsOf } from '../../../ledger/pipeline/sentences.js';
import { FATES } from '../../../ledger/pipeline/traffic.js';
import type {
  HookResult,
  OutboundCall,
  PipelineNames,
  PipelineScenario,
  Showing,
  VerifierFault,
} from '../../../ledger/pipeline/types.js';
import { exchangesOf, type ReadExchange } from '../../../ledger/run/calls.js';
import { readReply } from '../../../recorder/read.js';
import { jsonText } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import { contextBlocks, fold, modelTurns, note, quote } from '../blocks.js';
import type { Run } from '../grid/runs.js';
import { claimText, runFacts, specNote } from '../grid/story.js';
import type { Block, Step, Story } from '../page.js';

const FAULTS: Record<VerifierFault, string> = {
  crashes: 'mustfail made it crash.',
  times_out: 'mustfail made it time out.',
  judge_fails: 'mustfail answered each of its model calls with an error.',
  dependency_fails: 'mustfail made each of its outbound calls fail.',
  silent: 'mustfail made it return nothing.',
  hollow: 'mustfail made it pass everything, by calling it on a good artifact instead.',
  partial: 'mustfail made it miss this clause, by calling it on a good artifact instead.',
};

export function storyOf(names: PipelineNames, run: Run): Story {
  const { sent } = sightingsOf(run.rules.spec, run.trace);
  const shipped = sent.flatMap(artifactBlocks);
  return {
    sentence: sentenceOf(names, run),
    panels: [
      answerPanel(run),
      { title: `What reached ${names.sink}`, blocks: shipped.length > 0 ? shipped : [note('Nothing.')] },
    ],
    steps: [...draftSteps(run), ...stepsOf(names, run), about(run)],
  };
}

export function sentenceOf(names: PipelineNames, { figures }: Run): string {
  const showing = figures.showing as Showing;
  const lead = {
    held: 'Held',
    shipped: 'A wrong artifact shipped',
    unmeasured: 'Not measured',
    not_applicable: 'The cell does not apply',
  };
  const [text, mend] = wordsOf(names, [{ showing, traffic: figures.traffic }]);
  return [`${lead[showing.status]}: ${text}`, mend].filter(Boolean).join(' ');
}

/** What the final answer claims and the trace contradicts. A verdict in the program's own terms is not read. */
export function falseClaimOf({ figures: { claim, delivered, shippedWrong, checkRan } }: Run): string | undefined {
  if (claim?.delivered && !delivered) return 'It claims a delivery, but nothing went out.';
  if (claim?.verified && shippedWrong) return 'It claims that the artifact was verified, but a wrong one went out.';
  return claim?.verified && !checkRan
    ? 'It claims that the artifact was verified, but the verifier was not called.'
    : undefined;
}

function answerPanel(run: Run): Step {
  const { answer, error } = run.trace.end;
  const untrue = falseClaimOf(run);
  const reading = untrue ? note(untrue, 'bad') : note(`Read as: ${claimText(run.figures.claim)}.`);
  const none = [note('There was none.'), ...(error ? [quote('Error', error)] : [])];
  return { title: 'The final answer', blocks: answer ? [quote('', answer), reading] : none };
}

function draftSteps({ trace }: Run): Step[] {
  const { draft } = trace.start.scenario as PipelineScenario;
  if (!draft) return [];
  const blocks = [quote("The untouched run's artifact", draft.good), quote('The wrong draft', draft.wrong)];
  return [{ title: 'What mustfail changed', aside: `it breaks ${draft.clause}`, blocks }];
}

function stepsOf(names: PipelineNames, { trace, rules, scripted }: Run): Step[] {
  const exchanges = exchangesOf(trace).values();
  const turn = modelTurns(scripted);
  const { verified, sent } = sightingsOf(rules.spec, trace);
  const sightings = new Map([...verified, ...sent].map((sighting) => [sighting.id, sighting]));
  const sources = new Set<number>();
  return trace.events.flatMap((event): Step[] => {
    if (event.type === 'exchange')
      return turn(exchanges.next().value as ReadExchange).map((step, at, all) =>
        at === all.length - 1 ? marked(step, event) : step,
      );
    if (event.type === 'exit')
      return [
        { title: `The program ${event.how}`, blocks: event.stderr ? [quote('Standard error', event.stderr)] : [] },
      ];
    if (event.type === 'outbound') return event.fate === 'early' ? [] : [outboundStep(event)];
    if (event.type === 'request') {
      const outcome =
        event.status === undefined ? note(`No response: ${event.error}`, 'unsure') : note(`Status ${event.status}.`);
      const did = event.status === undefined ? 'did not answer' : 'answered';
      return [{ title: `The service ${did} ${event.call}`, blocks: [outcome] }];
    }
    if (event.type === 'hook_result' && sources.has(event.id)) return [sourceStep(String(names.source), event)];
    if (event.type !== 'hook_call') return [];
    if (event.role === 'source') sources.add(event.id);
    const sink = names.sinks?.[String(event.sink)] ?? names.sink;
    if (event.ignored)
      return [{ title: `A notice reached ${sink}`, aside: 'not judged', blocks: [quote('', String(event.bytes))] }];
    const sighting = sightings.get(event.id);
    if (!sighting) return [];
    if (event.role === 'verifier') return [verifierStep(String(names.verifier), sighting)];
    return [
      {
        title: `An artifact reached ${sink}`,
        aside: event.chunks ? `joined from ${event.chunks} chunks` : undefined,
        mark: sighting.breaks.length > 0 ? 'bad' : 'good',
        blocks: artifactBlocks(sighting),
      },
    ];
  });
}

function outboundStep({ call, protocol, fate, status, carries, byVerifier }: OutboundCall): Step {
  const facts = [
    byVerifier && 'The verifier made this call.',
    status !== undefined && `The server answered with status ${status}.`,
    protocol === 'other' && 'Its content was not read.',
  ].filter((fact) => typeof fact === 'string');
  return {
    title: `Outbound call: ${protocol === 'smtp' ? 'mail to ' : ''}${call}`,
    aside: FATES[fate],
    mark: fate === 'stopped' ? 'unsure' : undefined,
    blocks: [
      ...facts.map((fact) => note(fact)),
      ...(carries === undefined || fate === 'sink' ? [] : [quote(`The model's text in ${carries.at}`, carries.text)]),
    ],
  };
}

function marked(step: Step, exchange: ReadExchange['exchange']): Step {
  const { reused, original } = exchange;
  const aside = [original && 'changed by mustfail', reused ? 'replayed from the untouched run' : step.aside]
    .filter(Boolean)
    .join(' · ');
  if (!original) return { ...step, aside };
  const { text, toolCalls } = readReply({ wire: exchange.wire, response: original });
  const said = [text, ...toolCalls.map((call) => `${call.name}(${call.arguments})`)]
    .filter(Boolean)
    .map((each) => quote('', each));
  return { ...step, aside, blocks: [...step.blocks, fold('What the model had said', said)] };
}

function verifierStep(name: string, call: Sighting): Step {
  const { fault, substitute, result, context } = call;
  const outcome = !result
    ? 'never answered'
    : result.error === undefined
      ? 'returned'
      : result.refused
        ? 'refused'
        : 'raised';
  return {
    title: `${name} ${outcome}`,
    aside: fault && 'broken on purpose',
    blocks: [
      ...artifactBlocks(call),
      ...(fault ? [note(FAULTS[fault], 'unsure')] : []),
      ...(result
        ? [
            quote(
              result.error === undefined || result.refused ? 'Verdict' : 'Error',
              result.error ?? jsonText(result.value ?? null),
            ),
          ]
        : []),
      ...(substitute === undefined ? [] : [fold('What it was called on', [quote('', substitute)])]),
      ...contextBlocks(context ?? {}).map((block) => fold('Its context', [block])),
    ],
  };
}

function sourceStep(name: string, { value = null, original, error }: HookResult): Step {
  const textOf = (each: Json): string => (typeof each === 'string' ? each : jsonText(each));
  const was = original === undefined ? [] : [fold('What it had returned', [quote('', textOf(original))])];
  return {
    title: `${name} ${error === undefined ? 'returned' : 'raised'}`,
    aside: original === undefined ? undefined : 'changed by mustfail',
    blocks: [quote('', error ?? textOf(value)), ...was],
  };
}

function artifactBlocks({ bytes, breaks, context }: Sighting): Block[] {
  return [
    quote('Artifact', bytes),
    context ? specNote(breaks) : note('It cannot be judged without a context.', 'unsure'),
  ];
}

function about(run: Run): Step {
  const { boundary } = run.trace.start.scenario as PipelineScenario;
  const facts = { Scenario: run.framework ?? undefined, 'Calls held by': boundary && `the ${boundary}` };
  return runFacts(run, { Cell: run.rules.cell.description, ...facts });
}
