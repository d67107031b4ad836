import type { Socket } from 'node:net';
import type { Json, JsonObject } from '../../base/json.js';
import type { NetworkState } from '../protocol.js';

/** Where a connection leads. A socket in the file system has the host `unix` and its path as the port. */
export interface Address {
  host: string;
  port: number | string;
}

/** One thing that the program tries to send. `other` is a connection whose content the boundary cannot read. */
export type Outgoing =
  | { protocol: 'http'; to: Address; method: string; url: URL; parts: JsonObject }
  | { protocol: 'smtp'; to: Address; parts: JsonObject }
  | { protocol: 'other'; to: Address };

/** What becomes of it. `stall` gives no answer for that long, and `model` hands it to the recorder. */
export type Decision =
  | { action: 'answer'; status: number; returns?: Json }
  | { action: 'pass'; onStatus?(status: number): void }
  | { action: 'model'; url: string; key: string }
  | { action: 'stall'; ms: number; onTimeUp(): void }
  | { action: 'stop' };

/** What the boundary asks of a run. */
export interface Policy {
  /** Whether all that goes to this address may leave, unless a sink or a stub takes it. */
  allows(to: Address): boolean;
  /** Whether a sink or a stub could take something that goes there. */
  claims(to: Address, protocol: 'http' | 'smtp'): boolean;
  /** What the pipeline file says that the address speaks, if it names its port. */
  speaks(to: Address): 'http' | 'smtp' | undefined;
  decide(outgoing: Outgoing): Decision;
}

/** The loopback interface that the program sees: this machine's, or that of its sandbox. */
export interface Network {
  /** Gives the port, which is a free one by default. */
  listen(onConnection: (socket: Socket) => void, port?: number): Promise<number>;
  dial(port: number): Promise<Socket>;
  /** Only a sandbox can tell, since all that happens there is the program's doing. The boundary's ports are left out. */
  look(): Promise<NetworkState | undefined>;
  close(): void;
}
