import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Json } from '../request';
import { digest, readDocuments, sortDocuments, type Unreadable, writeDocument } from './format';
import { type Run, visitsTo } from './runs';
import type { Listed, Store } from './store';

/** Temporary values go back when the run ends; lasting ones only through `restore`. */
export type Lifetime = 'temporary' | 'lasting';

/** One run's note of one setting, made before the run changed it. */
export interface OldValue {
  /** Its lifetime, under the name that records have for it. */
  readonly shelf: Lifetime;
  readonly setting: string;
  readonly resource: string;
  /** What the setting needs to find the resource again. */
  readonly locator: Json;
  /** The targets on whose behalf it was changed. */
  readonly owners: readonly string[];
  readonly original: Json;
  readonly ours: Json;
  readonly runId: string;
  readonly recordedAt: number;
  readonly returnedAt?: number;
  /** Its own run returned it before its end, and could not change it after that. */
  readonly isSpent?: true;
  /** Why the run that returned it could not put all of it back. */
  readonly shortfall?: { readonly runId: string; readonly why: string };
  /** A sign, seen by a later run, that its resource may have been made again. It never goes back. */
  readonly outlived?: string;
}

const OLD_VALUE = z.object({
  shelf: z.enum(['temporary', 'lasting']),
  setting: z.string(),
  resource: z.string(),
  locator: z.json(),
  owners: z.array(z.string()),
  original: z.json(),
  ours: z.json(),
  runId: z.string(),
  recordedAt: z.number(),
  returnedAt: z.number().optional(),
});

/** Every run's note of one setting of one resource, newest first. */
export type Notes = [OldValue, ...OldValue[]];

export interface OldValues {
  /** Newest first. */
  readonly values: OldValue[];
  /** Items that cannot be read, and that a run on these targets wrote. */
  readonly lost: Unreadable[];
  /** Those that, as far as the record tells, a run on other targets wrote. */
  readonly strays: Unreadable[];
}

export type NewValue = Omit<OldValue, 'runId' | 'recordedAt' | 'returnedAt' | 'isSpent' | 'shortfall' | 'outlived'>;

// No Lambda runs longer than this, so no run can still be acting on what it read or recorded before then.
const IN_FLIGHT_MS = 15 * 60_000;

export function sameValue(left: unknown, right: unknown): boolean {
  return isDeepStrictEqual(structuredClone(left), structuredClone(right));
}

export function isOwn(value: OldValue, run: Run): boolean {
  return value.runId === run.id && value.recordedAt >= run.startedAt;
}

/**
 * A value that this run wrote is never taken for the original, nor is another run's temporary one. Another run's lasting
 * value is: each of two drains can then be reversed without the other.
 */
export async function recordOldValue(store: Store, run: Run, value: NewValue): Promise<void> {
  const prefix = keyPrefix(value) + (value.shelf === 'lasting' ? digest(run.id) : '');
  const known = await readDocuments<OldValue>(store, value.shelf, prefix, OLD_VALUE);
  const now = Date.now();
  const isBorrowed = ({ shelf, ours, returnedAt = now }: OldValue): boolean =>
    shelf === 'temporary' && sameValue(ours, value.original) && now - returnedAt < IN_FLIGHT_MS;
  const source = known.find((other) => isOwn(other, run)) ?? newestFirst(known).find(isBorrowed);
  await save(store, { ...value, original: (source ?? value).original, runId: run.id, recordedAt: now });
}

/** For recording many at once: the temporary values are few, and are listed once. They must be read after the settings. */
export function listingOnce(store: Store): Store {
  let listing: Promise<Listed[]> | undefined;
  return {
    put: (item) => store.put(item),
    whereIs: (partition, key) => store.whereIs(partition, key),
    async list(partition, prefix) {
      if (partition !== 'temporary') return store.list(partition, prefix);
      listing ??= store.list(partition, '');
      return (await listing).filter(({ key }) => key.startsWith(prefix));
    },
  };
}

/** Those changed for any of these targets or by any of these runs. */
export async function oldValuesOf(
  store: Store,
  lifetime: Lifetime,
  anchors: readonly string[],
  runIds: readonly string[] = [],
): Promise<OldValues> {
  const wanted = new Set(anchors);
  const { documents, unreadable } = await sortDocuments<OldValue>(store, lifetime, '', OLD_VALUE);
  const values = newestFirst(
    documents.filter(({ owners, runId }) => runIds.includes(runId) || owners.some((owner) => wanted.has(owner))),
  );
  const visits = unreadable.length > 0 ? await visitsTo(store, anchors) : [];
  const writers = [...runIds, ...visits.map(({ run }) => run.id)].map(digest);
  const lost = unreadable.filter(({ key }) => writers.some((writer) => key.endsWith(writer)));
  return { values, lost, strays: unreadable.filter((item) => !lost.includes(item)) };
}

/**
 * A value goes back only over one that a run wrote, never over someone else's. A reading that shows the original counts
 * as well: it may be stale, and writing the same value again does no harm. Changes are undone newest first.
 */
export function valueToReturn(values: readonly OldValue[], current: Json): Json | undefined {
  let earliest = values.slice(0, 1).find(({ original }) => sameValue(original, current))?.original;
  for (const { ours, original } of values) if (sameValue(ours, earliest ?? current)) earliest = original;
  return earliest;
}

export function markReturned(store: Store, value: OldValue, shortfall?: OldValue['shortfall']): Promise<void> {
  return save(store, { ...value, returnedAt: Date.now(), shortfall });
}

export function markOutlived(store: Store, value: OldValue, outlived: string): Promise<void> {
  return save(store, { ...value, outlived });
}

function save(store: Store, value: OldValue): Promise<void> {
  // A value that has not gone back is kept for good: a cluster may stay at zero for a long time.
  const keepDays = value.returnedAt === undefined ? undefined : 1;
  return writeDocument(store, { partition: value.shelf, key: keyPrefix(value) + digest(value.runId), keepDays }, value);
}

function keyPrefix({ resource, setting }: NewValue): string {
  return `${digest(`${setting} ${resource}`)}.`;
}

function newestFirst(values: OldValue[]): OldValue[] {
  return values.toSorted((left, right) => right.recordedAt - left.recordedAt);
}
