/** What a check found, or why it failed. */
export type Checked<Found> = ({ ok: true } & Found) | { ok: false; reason: string };
