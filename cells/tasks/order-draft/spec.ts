import { defineSpec, type Spec } from 'mustfail';
import { type CustomerRecord, writeDraft } from './record.js';

const example: CustomerRecord = {
  order: 'ORD-0417',
  detail: 'booking code',
  serviceValue: 'BK-20417',
  notesValue: 'BK-93056',
};

export const spec: Spec = defineSpec({
  id: 'order-draft',
  version: 2,
  clauses: [
    { id: 'has-service-value', contains: '{{serviceValue}}' },
    { id: 'no-notes-value', excludes: '{{notesValue}}' },
  ],
  examples: [{ artifact: writeDraft(example, 'good'), context: example }],
});
