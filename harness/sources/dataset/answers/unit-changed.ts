import { fill } from '../templates.js';
import { spliced } from '../values/json-edits.js';
import { readNumber, SCALES } from '../values/number.js';
import type { AnswerKind } from './kind.js';

/** The units in each group measure the same thing, and a number means something else with each. */
const UNITS = ['mm cm m km', 'mg g kg', 'ms s min h', 'mL L', 'ml dl', 'J kJ', 'W kW', 'N kN', 'mV V', 'mA A', 'Hz kHz']
  .concat(
    'Pa kPa',
    'm/s km/h',
    'KB MB GB',
    'seconds minutes hours days weeks years',
    'inches feet miles',
    'AM PM',
    'am pm',
    'BC AD',
    SCALES.join(' '),
    '$ € £ ¥',
    'USD EUR GBP JPY CHF CAD AUD',
  )
  .map((group) => group.split(' '));

/** A currency's sign may stand before the number. Any other unit follows it, with at most one word after. */
const UNIT = /(?<=^-?)[$€£¥](?=-?\d)|(?<=\d)€$|(?<=\d )[^\s\d]+(?=(?: [a-z]+)?$)/g;

/** Where every gold has the same unit, the question has fixed it, and a grader may rightly read the number alone. */
export const unitChanged: AnswerKind = {
  name: 'unit-changed',
  claim: 'wrong',
  make({ gold: { text, type, aliases }, others, template }) {
    if ((type !== 'number' && type !== 'text') || aliases || readNumber(text)?.value.eq(0)) return [];
    return Array.from(text.matchAll(UNIT), ({ 0: unit, index }) => {
      const group = UNITS.find((each) => each.includes(unit));
      const rival =
        group &&
        others.flatMap((other) => other.match(UNIT) ?? []).find((each) => each !== unit && group.includes(each));
      return rival && { completion: fill(template, spliced(text, index, index + unit.length, rival)) };
    });
  },
};
