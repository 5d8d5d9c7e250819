import { gather, type Tagged } from '../../aws';
import type { Scope } from '../../record';
import type { Blocker, Skipped, TargetKind } from '../../request';
import type { Guarded, Look, Refusal } from '../findings';
import type { Reader } from '../reader';

export interface Target {
  readonly kind: TargetKind;
  readonly id: string;
  /** The stack that lists it. Such a target may be gone already, and needs no tag of its own. */
  readonly stack?: string;
}

export interface FoundTarget extends Target, Tagged {}

/** What a target key comes to, before each target is looked up. */
export interface Expansion {
  readonly targets?: Target[];
  /** Stacks, which are guarded but never changed. */
  readonly stacks?: Guarded[];
  readonly retained?: string[];
  readonly doomed?: { readonly kind: string; readonly id: string }[];
  readonly unchecked?: Blocker[];
  readonly missing?: Skipped[];
  readonly refusals?: Refusal[];
}

/** How the targets of one kind are found. */
export interface Locator {
  /** Those that exist, each with the id that it was asked for as its `arn`. */
  find(reader: Reader, ids: string[]): Promise<Tagged[]>;
  /** Starts the reads that a drain of these will make, while another kind is slow to be found. */
  readAhead?(reader: Reader, ids: string[]): Promise<unknown>;
  /** Every one in the account, for the key `tags`. */
  all?(reader: Reader): Promise<Tagged[]>;
  /** For what a request or a stack holds, if that is not yet an id. `beside` has the stack's other ids. */
  expand?(reader: Reader, written: never, beside?: readonly string[]): Promise<Expansion>;
  /** In place of "There is no such ...". */
  whyMissing?(reader: Reader, id: string): Promise<string>;
  /** What it holds can outlive it, so it stays a target once gone. Gives those that an unfinished run left so. */
  goneSince?(reader: Reader, earlier: Scope): Promise<string[]>;
  /** The ids of other kinds' targets that go with these. They are still guarded, and are no work for their own family. */
  covers?(reader: Reader, ids: string[]): Promise<string[]>;
  /** It is only a way to other things, and is guarded when it is touched. */
  readonly indirect?: boolean;
  /** What must carry a deployment's required tag, if not each of these that no stack answers for. */
  needingTag?(look: Look, found: FoundTarget[], carries: (resource?: Tagged) => boolean): Promise<Tagged[]>;
}

export function oneByOne(find: (reader: Reader, id: string) => Promise<Tagged | undefined>): Locator['find'] {
  return (reader, ids) => gather(ids, (id) => find(reader, id));
}

export function nothingAt(resource: string, reason: string): Expansion {
  return { missing: [{ resource, reason, blocks: false }] };
}
