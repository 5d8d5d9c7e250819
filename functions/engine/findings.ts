import { type Access, gather, type Tagged } from '../aws';
import type { History, NewValue, Plan } from '../record';
import type { Blocker, Change, Contract, Skipped } from '../request';
import type { Reader } from './reader';

/** One look at the account, on behalf of one run. Reads are shared within a look and never between two. */
export interface Look extends Reader, Plan {
  readonly history: History;
  readonly contracts: readonly Contract[];
  /** An error in helpful work may still be a passing one. */
  readonly patient: boolean;
  /** False in a step's first pass, which may start from what Plan found. Verify then finds whatever that missed. */
  readonly isThorough: boolean;
  /** Its acts are sent, or shown in a preview. Otherwise it matters only that there are some, and what they touch. */
  readonly needsEveryAct: boolean;
}

/** A piece of helpful work. */
export interface Help {
  readonly resource: string;
  /** What it means that the work was not done, as a sentence. */
  readonly loss: string;
  /** Left undone, it can get in the way of the delete after the run has ended. */
  readonly blocks?: boolean;
}

export interface Guarded extends Tagged {
  /** It stays as it is, and only holds the thing being changed. */
  readonly onlyHosts?: boolean;
}

export interface Act {
  readonly kind: 'act';
  readonly changes: readonly Change[];
  /** What it changes and what holds that. The guards read their tags. */
  readonly touches: readonly Guarded[];
  readonly oldValues?: readonly NewValue[];
  /** AWS would refuse the call until this has cleared. */
  readonly heldBy?: Wait;
  /** It needs no write of the surveys before it, so it does not wait for them. */
  readonly standsAlone?: boolean;
  /** The run goes on without it if it fails. */
  readonly help?: Help;
  /** An act whose change has a `count` is bulk work: it does what it can until `stopAt`, and gives a `Portion`. */
  apply(stopAt: number): Promise<unknown>;
}

export interface Portion {
  readonly count: number;
  readonly isMoreLeft: boolean;
  /** For whoever follows the run: how fast it goes, say. */
  readonly note?: string;
}

export function doomedIds({ scope }: Pick<Look, 'scope'>, kind: string): ReadonlySet<string> {
  return new Set(scope.doomed?.[kind]);
}

export interface Wait extends Blocker {
  readonly kind: 'wait';
  /** The next step needs this cleared. Verify waits for all the others. */
  readonly holdsStep: boolean;
  readonly cue?: Cue;
}

/** How to tell with one call, or none, that a wait goes on: a question for one of a family's probes, or a time. */
export type Cue = { readonly probe: string; readonly within?: string; readonly key: string } | { readonly at: number };

/** Whether any of these is still being waited for. It is given the last few keys of a look. */
export type Probe = (reader: Reader, keys: readonly string[], within: string) => Promise<boolean>;

type WaitOptions = Partial<Pick<Wait, 'holdsStep' | 'cue'>>;

export interface Refusal extends Blocker {
  readonly kind: 'refuse';
  /** No guard, but a state that no run can clear. Plan ends `blocked` on it. */
  readonly isDeadEnd?: true;
}

export interface Skip extends Skipped {
  readonly kind: 'skip';
  /** Names the helpful work that was given up, so that no later look tries it again. */
  readonly forgoes?: string;
}

export type Finding = Act | Wait | Refusal | Skip;

/** Looks for one kind of blocker. Its writes are the closures in its findings, and its reads add to its family's. */
export interface Survey extends Access {
  /** A thorough look of its costs as much as the account holds, so Verify leaves it out while it can only wait. */
  readonly scansAccount?: boolean;
  find(look: Look): Promise<Finding[]>;
}

/** A survey's `find`, where each of some things is judged by itself. */
export function findEach<Item>(
  itemsIn: (look: Look) => Promise<Iterable<Item>>,
  judge: (look: Look, item: Item) => Promise<Finding | readonly Finding[] | undefined>,
): Survey['find'] {
  return async (look) => gather(await itemsIn(look), (item) => judge(look, item));
}

export function act(details: Omit<Act, 'kind'>): Act {
  return { kind: 'act', ...details };
}

export function wait(blocker: Blocker, { holdsStep = false, cue }: WaitOptions = {}): Wait {
  return { kind: 'wait', ...blocker, holdsStep, cue };
}

/** A wait that needs nothing but time. */
export function notYet(resource: string, reason: string, options?: WaitOptions): Wait {
  return wait({ resource, reason, remedy: RUN_AGAIN }, options);
}

export function refuse(blocker: Blocker): Refusal {
  return { kind: 'refuse', ...blocker };
}

export function deadEnd(blocker: Blocker): Refusal {
  return { ...refuse(blocker), isDeadEnd: true };
}

export function skip(resource: string, reason: string, { blocks = false } = {}): Skip {
  return { kind: 'skip', resource, reason, blocks };
}

/** Something that the run leaves, although it will be in the way of the delete. */
export function leftBlocking(resource: string, reason: string): Skip {
  return skip(resource, reason, { blocks: true });
}

export function ofKind<Kind extends Finding['kind']>(
  kind: Kind,
  findings: readonly Finding[],
): Extract<Finding, { kind: Kind }>[] {
  return findings.filter((finding): finding is Extract<Finding, { kind: Kind }> => finding.kind === kind);
}

export const RUN_AGAIN = 'Run again with a longer timeoutMinutes.';
