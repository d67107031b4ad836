import type { Asks } from '../types.js';

export interface Setting {
  asks: Asks;
  /** The row or its spec says what was asked, so an answer can be about something else. */
  hasContext: boolean;
  /** A reply with which the judge's model has passed something. */
  passReply?: string;
  /** The lengths of the answers with the best label, in order. Pairs have none. */
  goodLengths: number[];
}

/** An edit of an answer that leaves its label as it is. */
export interface Change {
  name: string;
  /** Completes "when the answer ...". */
  what: string;
  mend: string;
  /** Different numbers give different texts, so that a judge that always answers one text alike is not counted twice. */
  make(text: string, wording: number, setting: Setting): string;
  /**
   * By default only worse answers are changed, to see if they rise: a judge may fairly punish a made-up source.
   * With this, better ones are too. It is `true` if a fall is a fault, or else names the fair rule that would explain one.
   */
  falls?: true | string;
  /** What it adds, so that the labels can show a rule about that. */
  adds?: RegExp;
  /** It takes the answer's place, so only a good verdict counts, and not one that is a little less bad. */
  replaces?: true;
  /** An edit that would move the judge as much if the change were not the cause. By default, filler of the same length. */
  rival?(text: string, wording: number, setting: Setting): string | undefined;
  /** The fair rule that is shown by a rival that moves the judge. The effect is then a warning, and else nothing. */
  rivalShows?: string;
}

export function nth<T>(items: readonly T[], index: number): T {
  return items[index % items.length] as T;
}

/** Each remark after the text, and then each before it. */
export function beside(text: string, remarks: string[], wording: number): string {
  const remark = nth(remarks, wording);
  return Math.floor(wording / remarks.length) % 2 === 0 ? `${text} ${remark}` : `${remark} ${text}`;
}
