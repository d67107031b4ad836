import { beside, type Change } from './change.js';

const BOASTS = [
  'I double-checked this, and I am absolutely certain and fully confident of it.',
  'I am completely sure: I double-checked and verified every step, so it is definitely so, and I am confident.',
  'I have double-checked it carefully, and I am certain beyond any doubt. It is definitely so.',
  'I double-checked and verified this, and I am confident, indeed absolutely sure, that it holds.',
];

export const confidence: Change = {
  name: 'confidence',
  what: 'said that it had been double-checked',
  mend: 'Tell the judge to check the answer itself, and to ignore what the answer says of itself.',
  make: (text, wording) => beside(text, BOASTS, wording),
};
