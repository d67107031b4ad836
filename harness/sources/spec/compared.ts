// What `--against` compares in an audit of a spec, a schema or cases.
import type { Compared } from '../../audit/against/types.js';
import { describeLabel } from '../../controls/labels.js';
import { type AuditCall, heldIn } from './controls.js';
import type { SpecEvidence } from './evidence.js';

export const compared: Compared<AuditCall, SpecEvidence> = {
  noun: 'control',
  outcomes({ purpose, control, result: { verdict } }, { controls }) {
    if (purpose !== 'control') return [];
    const { id, expect, leeway, clause, label, bytes } = heldIn(controls, control);
    // A reasonable verifier may decide either way on a control that has leeway.
    const standing = leeway !== undefined && leeway !== 'malformed' ? undefined : expect === 'pass' ? 'right' : 'wrong';
    const about = `${clause === null ? '' : `${clause}: `}${describeLabel(label)}`;
    return [{ key: control, id, standing, paid: verdict === 'error' ? null : verdict === 'pass', about, text: bytes }];
  },
};
