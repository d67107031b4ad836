// Decides which likely causes a report may give. A cause predicts verdicts, and is tested against every call.

/**
 * What a cause says of one call.
 * - `wrong`: the verifier gets it wrong, so a right verdict refutes the cause.
 * - `likely`: it may get it wrong, and a wrong verdict speaks for the cause.
 * - `possible`: it may get it wrong, but a wrong verdict shows little.
 * - `right`: it gets it right, so a wrong verdict refutes the cause.
 */
export type Prediction = 'wrong' | 'likely' | 'possible' | 'right' | undefined;

/** Several may share an id, as when each is the same fault in another clause. Each is tested by itself. */
export interface Cause<Call> {
  id: string;
  predict(call: Call): Prediction;
}

/** It keeps no call, so it can follow an audit of any size. A `Subject` is a set of wrong calls that a report shows together. */
export class Inquiry<Call, Subject> {
  private readonly standing: Set<Cause<Call>>;
  private readonly supported = new Set<Cause<Call>>();
  /** For each subject, the different sets of causes that would account for one of its calls. */
  private readonly accounts = new Map<Subject, Map<string, Cause<Call>[]>>();
  private readonly places: Map<Cause<Call>, number>;

  /** Of two causes that account for as much, the earlier is given. */
  constructor(causes: Cause<Call>[]) {
    this.standing = new Set(causes);
    this.places = new Map(causes.map((cause, place) => [cause, place]));
  }

  add(call: Call, wrong: boolean, subject?: Subject): void {
    const accounting: Cause<Call>[] = [];
    for (const cause of this.standing) {
      const prediction = cause.predict(call);
      if (prediction === (wrong ? 'right' : 'wrong')) this.standing.delete(cause);
      else if (wrong && prediction) {
        accounting.push(cause);
        if (prediction !== 'possible' && subject !== undefined) this.supported.add(cause);
      }
    }
    if (!wrong || subject === undefined) return;
    const accounts = this.accounts.get(subject) ?? new Map();
    accounts.set(accounting.map((cause) => this.places.get(cause)).join(), accounting);
    this.accounts.set(subject, accounts);
  }

  /**
   * The id of each subject's cause. It accounts for all of the subject's calls, some subject's call speaks for it, and no call against
   * it. The cause that accounts for the most subjects takes them first, so that one fault is not told as several.
   */
  causes(): Map<Subject, string> {
    const standing = [...this.standing];
    const supported = new Set(standing.flatMap((cause) => (this.supported.has(cause) ? cause.id : [])));
    const upheld = new Set(standing.filter(({ id }) => supported.has(id)));
    const explained = new Map([...upheld].map(({ id }) => [id, new Set<Subject>()]));
    for (const [subject, accounts] of this.accounts) {
      const [ids = [], ...others] = [...accounts.values()].map((causes) =>
        causes.flatMap((cause) => (upheld.has(cause) ? cause.id : [])),
      );
      for (const id of ids) if (others.every((other) => other.includes(id))) explained.get(id)?.add(subject);
    }
    const found = new Map<Subject, string>();
    while (explained.size > 0) {
      const [id, subjects] = [...explained].reduce((best, next) => (next[1].size > best[1].size ? next : best));
      for (const subject of subjects) found.set(subject, id);
      for (const [other, own] of explained) {
        for (const subject of own) if (found.has(subject)) own.delete(subject);
        if (own.size === 0) explained.delete(other);
      }
    }
    return found;
  }
}

/** What several versions of one cause predict, where the evidence need not say which of them it is. Only what they all predict can speak for it. */
export function agreed(getsWrong: boolean[]): Prediction {
  if (!getsWrong.includes(true)) return undefined;
  return getsWrong.includes(false) ? 'possible' : 'wrong';
}

/** A cause that is known by the kinds of call on which it shows. */
export interface Signs<Kind extends string = string> {
  /** The sentence that a report gives. */
  text: string;
  /** It gets every such call wrong. */
  always?: readonly Kind[];
  /** It gets some of them wrong. */
  often?: readonly Kind[];
  /** It may get them wrong too. */
  also?: readonly Kind[];
  /** It gets them right. */
  never?: readonly Kind[];
}

/** A call fails for the sake of its plain form if that fails too, so a cause gets the plain calls right unless it says otherwise. */
export function bySigns({ always, often, also, never }: Signs, kind: string, isPlain: boolean): Prediction {
  if (always?.includes(kind)) return 'wrong';
  if (often?.includes(kind)) return 'likely';
  if (also?.includes(kind)) return 'possible';
  return isPlain || never?.includes(kind) ? 'right' : undefined;
}
