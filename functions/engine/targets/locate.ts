import { arnsOf } from '../../aws';
import { groupBy, unique } from '../../collections';
import { type Catalog, locatorOf } from '../family';
import type { Reader } from '../reader';
import type { FoundTarget, Target } from './locator';

// Longer than any lookup that is not being throttled. Some services describe one resource a second.
const SLOW_LOOKUP_MS = 1000;

/** Those that exist, with their tags. While one kind is slow to be found, the others read ahead for a drain. */
export async function locate(
  catalog: Catalog,
  reader: Reader,
  candidates: Target[],
  isDrain: boolean,
): Promise<FoundTarget[]> {
  const lookups = [...groupBy(candidates, ({ kind }) => kind).values()].map(async (sameKind) => {
    const locator = locatorOf(catalog, sameKind[0].kind);
    const located = await locator.find(reader, unique(sameKind.map(({ id }) => id)));
    const tagsById = new Map(located.map(({ arn, tags }) => [arn, tags]));
    const found = sameKind.flatMap((target) => {
      const tags = tagsById.get(target.id);
      return tags ? { ...target, arn: target.id, tags } : [];
    });
    return { locator, found };
  });
  // The reader keeps a failed read too, for the look that needs it.
  let ahead: Promise<unknown> | undefined;
  const readAhead = (): void => {
    const reads = lookups.map((one) => one.then(({ locator, found }) => locator.readAhead?.(reader, arnsOf(found))));
    ahead = Promise.allSettled(reads);
  };
  const timer = isDrain && lookups.length > 1 ? setTimeout(readAhead, SLOW_LOOKUP_MS) : undefined;
  const results = await Promise.all(lookups).finally(() => clearTimeout(timer));
  await ahead;
  return results.flatMap(({ found }) => found);
}
