import { type Connection, openModel } from '../../recorder/open-model.js';
import type { Model } from '../../recorder/types.js';
import { isOutage, MustfailError } from '../base/error.js';
import { checkClaims } from '../claims/check.js';
import { readClaimsFile } from '../claims/claims-file.js';
import { readReferenceFile } from '../claims/reference-file.js';
import { chooseFolder, writeCsv, writeReceipt } from './check-claims/folder.js';
import { describeClaim, type Entry, entryOf, summaryOf } from './check-claims/report.js';
import { endpointOf } from './endpoint.js';
import { exitOfResult, interruption } from './exit.js';
import { type ModelFlags, millisecondsOf } from './flags.js';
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
  const out = chooseFolder(flags.out, { claims, references, limits });

  const stallMs = millisecondsOf(flags.timeout);
  const opened = await openModel({ name: flags.model, endpoint, replay: flags.replay, out, stallMs, evenIfDown: true });
  const connection = opened.connect();
  const entries: Entry[] = [];
  try {
    const { result } = await checkClaims({
      ...{ claims, references, limits, privateKey, maxTokens: flags.maxTokens },
      model: modelOf(connection),
      signal: interruption(),
      onClaim(checked, index) {
        const entry = entryOf(checked, lines[index], writeReceipt(out, checked, index, claims.length));
        entries.push(entry);
        if (!flags.json) print(describeClaim(entry));
      },
    });
    process.exitCode = exitOfResult[result];
    if (flags.json) printJson({ result, model: connection.model.name, out, claims: entries });
    else print(summaryOf(entries));
  } finally {
    await opened.close();
    if (connection.channel.fatal && isOutage(connection.channel.fatal)) note(connection.channel.fatal.message);
    if (entries.length > 0) note(`The receipts and ${writeCsv(out, entries)} are in ${out}`);
  }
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
