import { fill } from '../templates.js';
import { readNumber } from '../values/number.js';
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
    '$ € £ ¥',
    'USD EUR GBP JPY CHF CAD AUD',
  )
  .map((group) => group.split(' '));

/** A currency's sign may stand before the number. Any other unit follows it. */
const UNIT = /(?<=^-?)[$€£¥](?=-?\d)|(?<=\d )[^\s\d]+$|(?<=\d)€$/;

/** Where every gold has the same unit, the question has fixed it, and a grader may rightly read the number alone. */
export const unitChanged: AnswerKind = {
  name: 'unit-changed',
  claim: 'wrong',
  make({ gold, others, template }) {
    const unitOf = (text: string): string => UNIT.exec(text)?.[0] ?? '';
    const unit = unitOf(gold.text);
    const group =
      (gold.type === 'number' || gold.type === 'text') && !gold.aliases
        ? UNITS.find((each) => each.includes(unit))
        : undefined;
    if (!group || readNumber(gold.text)?.value.eq(0)) return [];
    const rival = others.map(unitOf).find((other) => other !== unit && group.includes(other));
    return rival
      ? [
          {
            completion: fill(
              template,
              gold.text.replace(UNIT, () => rival),
            ),
          },
        ]
      : [];
  },
};
