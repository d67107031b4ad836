import { join } from 'node:path';
import { type Connection, type OpenModel, openModel } from '../../recorder/open-model.js';
import type { Model } from '../../recorder/types.js';
import { checkClaims, wentUnread } from '../applications/claims/check.js';
import { readClaimsFile } from '../applications/claims/claims-file.js';
import { readReferenceFile } from '../applications/claims/reference-file.js';
import { digestJson } from '../base/digest.js';
import { isOutage, MustfailError } from '../base/error.js';
import { millisecondsOf } from '../base/usage.js';
import { writeWhole } from '../base/write-file.js';
import { claimFolder, kindNameOf, OUT, unfinishedFolder } from '../evidence/folder.js';
import { claimFiles, writeReceipt } from '../evidence/receipts.js';
import { claimsCsv, describeClaim, type Entry, entryOf, summaryOf } from '../report/claims.js';
import { endpointOf } from './endpoint.js';
import { exitOfResult, interruption } from './exit.js';
import type { ModelFlags } from './flags.js';
import { readPrivateKeyFile } from './key-files.js';
import { note, print, printJson } from './output.js';

interface Flags extends ModelFlags {
  reference: string;
  maxTokens?: number;
  timeout?: number;
  key?: string;
  out?: string;
  json?: boolean;
}

export async function checkClaimsFile(file: string, flags: Flags): Promise<void> {
  const lines = readClaimsFile(file);
  const { references, limits } = readReferenceFile(flags.reference, note);
  const privateKey = flags.key === undefined ? undefined : readPrivateKeyFile(flags.key);
  const endpoint = flags.replay === undefined ? endpointOf(withRealModel(flags)) : undefined;
  const claims = lines.map(({ claim }) => claim);
  const { model: name, wire, param: params, replay, timeout, maxTokens } = flags;
  // Only the model's readings are resumed. Each claim is decided again, by the references as they are now.
  const fingerprint = digestJson({ claims, name, params, replay, maxTokens });
  const out = flags.out ?? unfinishedFolder(fingerprint) ?? unusedFolder({ claims, references, limits });

  const folder = claimFolder(out, { kind: 'claims', fingerprint });
  const entries: Entry[] = [];
  let opened: OpenModel | undefined;
  let connection: Connection | undefined;
  try {
    if (folder.resumed) {
      note(`Resuming ${out}. The claims that the model has read are not sent again.`);
      folder.setAside(['claims.csv', 'receipts']);
    }
    opened = await openModel({
      name,
      wire,
      params,
      endpoint,
      replay,
      out: folder,
      stallMs: millisecondsOf(timeout),
      evenIfDown: true,
    });
    connection = opened.connect();
    const { result, claims: checked } = await checkClaims({
      ...{ claims, references, limits, privateKey, maxTokens },
      model: modelOf(connection),
      signal: interruption(),
      onClaim(checked, index) {
        const files = claimFiles(`${index + 1}`.padStart(`${claims.length}`.length, '0'));
        writeReceipt(out, files, checked);
        const entry = entryOf(checked, lines[index], files.receipt);
        entries.push(entry);
        if (!flags.json) print(describeClaim(entry));
      },
    });
    if (!checked.some(wentUnread)) folder.beginWith(undefined);
    process.exitCode = exitOfResult[result];
    if (flags.json) printJson({ result, model: connection.model.name, out, claims: entries });
    else print(summaryOf(entries));
  } finally {
    await opened?.close();
    folder.release();
    const fatal = connection?.channel.fatal;
    if (fatal && isOutage(fatal)) note(fatal.message);
    if (entries.length > 0) {
      writeWhole(join(out, 'claims.csv'), claimsCsv(entries));
      note(`The receipts and claims.csv are in ${out}`);
    }
  }
}

/** Earlier receipts are never overwritten, so the same inputs checked again get a folder with a new number. */
function unusedFolder(inputs: object): string {
  const first = join(OUT, `check-claims-${digestJson(inputs).slice(0, 12)}`);
  let dir = first;
  for (let count = 2; kindNameOf(dir); count++) dir = `${first}-${count}`;
  return dir;
}

function withRealModel(flags: Flags): Flags {
  if (flags.model !== undefined && flags.model !== 'scripted') return flags;
  throw new MustfailError(
    'usage',
    'check-claims needs a real model: the scripted one cannot read your claims. ' +
      'Give --model, with --base-url or a key, or give --replay with a recording.',
  );
}

/** A dead endpoint is a reason for review. A replay that differs, or a recording that cannot be written, is an error. */
function modelOf({ model, channel }: Connection): Pick<Model, 'ask'> {
  return {
    async ask(question) {
      const call = await model.ask(question);
      if (channel.fatal && !isOutage(channel.fatal)) throw channel.fatal;
      return call;
    },
  };
}
