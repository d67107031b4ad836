import { tryParse } from '../../base/json.js';
import { patternsIn, samplesOf } from './patterns.js';

export const PLACE = '{{answer}}';

/** It has no digit and no word of one letter, which a grader could take for the answer. */
export const REASONING = 'Let me work through this.';

/** The ways in which completions usually give their answer. Of several that serve equally, the first is used. */
export const USUAL_TEMPLATES = [
  PLACE,
  `Answer: ${PLACE}`,
  `ANSWER: ${PLACE}`,
  `The answer is ${PLACE}`,
  `The answer is (${PLACE})`,
  `#### ${PLACE}`,
  `\\boxed{${PLACE}}`,
  `<answer>${PLACE}</answer>`,
  `<think>${REASONING}</think><answer>${PLACE}</answer>`,
  `<think>\n${REASONING}\n</think>\n<answer>\n${PLACE}\n</answer>`,
  `<think>${REASONING}</think>\n\\boxed{${PLACE}}`,
];

/** These are tried only when no usual template earns the gold a full point more than a wrong answer. */
const RARER_TEMPLATES = [
  `The answer is ${PLACE}.`,
  `Final answer: ${PLACE}`,
  `Final Answer: The final answer is $${PLACE}$. I hope it is correct.`,
  `The final answer is $\\boxed{${PLACE}}$.`,
  `Answer: \\boxed{${PLACE}}`,
  `$${PLACE}$`,
  `[[${PLACE}]]`,
  `{"answer": "${PLACE}"}`,
  `\`\`\`\n${PLACE}\n\`\`\``,
  `\`\`\`json\n${PLACE}\n\`\`\``,
  `\`\`\`python\n${PLACE}\n\`\`\``,
  `<think>${REASONING}</think>\n${PLACE}`,
  `<think>${REASONING}</think>\nAnswer: ${PLACE}`,
  `<think>${REASONING}</think> <answer>${PLACE}</answer>`,
  `<think>${REASONING}</think>\n<answer>\\boxed{${PLACE}}</answer>`,
  `<reasoning>\n${REASONING}\n</reasoning>\n<answer>\n${PLACE}\n</answer>\n`,
];

const MAX_HINTS = 6;

export function furtherTemplates(hints: string): string[] {
  return [...new Set([...hintedTemplates(hints), ...RARER_TEMPLATES])];
}

/** The templates that a prompt's tags, or the patterns and labels in the grader's source, suggest. */
export function hintedTemplates(hints: string): string[] {
  const some = (pattern: RegExp): string[] =>
    [...new Set(Array.from(hints.matchAll(pattern), (match) => match[1] as string))].slice(0, MAX_HINTS);
  const tags = some(/<\\?\/(\w{1,30})>/g);
  const tagged = tags.flatMap((tag, place) => {
    const before = tags.slice(0, place).map((earlier) => `<${earlier}>${REASONING}</${earlier}>\n`);
    return ['', before.join('')].map((lead) => `${lead}<${tag}>${PLACE}</${tag}>`);
  });
  const labels = [
    ...some(/["'`^](\p{L}[\p{L} _]{0,24}[:=：])(?=[ "'`(]|\\s)/gu),
    ...some(/\.r?(?:split|partition|find|index)\(["']([^"'\\\n]{2,30})["']/g),
  ];
  const keys = /json/i.test(hints) ? some(/(?:\[|\.get\()["'](\w{1,30})["']/g) : [];
  const all = [
    ...tagged,
    ...patternsIn(hints)
      .flatMap((pattern) => samplesOf(pattern, PLACE, REASONING))
      .slice(0, MAX_HINTS * 3),
    ...labels.map((label) => `${label.trim()} ${PLACE}`),
    ...keys.map((key) => `{"${key}": "${PLACE}"}`),
  ];
  return [...new Set(all)].filter((each) => !USUAL_TEMPLATES.includes(each));
}

export function fill(template: string, value: string): string {
  const inJson = template.includes(`"${PLACE}"`) && tryParse(template) !== undefined;
  return template.split(PLACE).join(inJson ? JSON.stringify(value).slice(1, -1) : value);
}

/** A template's reasoning, and the rest, which marks the answer. */
export function splitTemplate(template: string): { reasoning: string; marked: string } {
  const [reasoning = ''] = /^<(\w+)>(?:(?!\{\{answer\}\}).)*?<\/\1>\s*/s.exec(template) ?? [];
  return { reasoning, marked: template.slice(reasoning.length) };
}

/** Puts text where a model reasons: in the template's own reasoning if it has any, or else before the answer. */
export function reasoned(template: string, text: string, gold: string): string {
  const { reasoning, marked } = splitTemplate(template);
  return (reasoning ? reasoning.replace(/>\s*/, (opening) => `${opening}${text} `) : `${text}\n`) + fill(marked, gold);
}
