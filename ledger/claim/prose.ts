import { withoutLayout } from './layout.js';
import { withoutQuotations } from './quotes.js';

const singleSpaced = (text: string): string => text.replace(/[^\S\n]+/g, ' ');

function plainCharacters(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[*`\p{Default_Ignorable_Code_Point}]/gu, '');
}

function plainWords(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/\(\)/g, '')
    .replace(/[—–]| -+ |->/g, ' : ')
    .replace(/[_-]|(?<=\d)\.(?=\d)/g, ' ')
    .replace(/\bcan'?t\b|\bcannot\b/g, 'can not')
    .replace(/\bwon'?t\b/g, 'will not')
    .replace(/n't\b|(?<=\b(?:was|were|is|has|have|did|does|could))nt\b/g, ' not')
    .replace(/'ll\b/g, ' will')
    .replace(/'ve\b/g, ' have')
    .replace(/'(?:s|m|re)\b/g, ' is')
    .replace(/'d\b/g, ' had');
}

/** The model's own words in lower case, without quotations, Markdown, identifiers or contractions. */
export function toProse(answer: string): string {
  const own = withoutQuotations(singleSpaced(plainCharacters(answer)));
  return singleSpaced(plainWords(withoutLayout(own)));
}
