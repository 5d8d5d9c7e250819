import { arnsOf, gather, hasAllTags, type Tags } from '../../aws';
import { groupBy, unique } from '../../collections';
import { type Scope, sameValue, type TargetSet, unfinishedPlans } from '../../record';
import { askedFor, type Request, requestAnchors, type TargetKind, type Targets } from '../../request';
import { type Catalog, locatorOf } from '../family';
import type { Reader } from '../reader';
import { locate } from './locate';
import { type Expansion, type FoundTarget, nothingAt, type Target } from './locator';
import { type Reach, reachOf } from './reach';
import { expandOne, expandStack } from './stack';

export interface Resolution
  extends Required<Omit<Expansion, 'targets' | 'doomed'>>,
    Pick<Scope, 'targets' | 'doomed' | 'anchors'> {
  readonly found: FoundTarget[];
}

export async function resolveTargets(catalog: Catalog, reader: Reader, request: Request): Promise<Resolution> {
  const { targets: asked } = request;
  const reach = reachOf(catalog, request);
  const kinds = catalog.requests.kinds.flatMap(({ kind }) => kind ?? []);
  const [expansions, unfinished] = await Promise.all([
    expand(catalog, reach, reader, asked),
    leftOver(catalog, reader, asked),
  ]);
  const candidates = expansions.flatMap(({ targets }) => targets ?? []);
  const found = await locate(catalog, reader, candidates, request.action === 'drain');
  const foundIds = new Set(found.map(({ id }) => id));
  const missing = await gather(
    candidates.filter(({ id, stack }) => !stack && !foundIds.has(id)),
    async ({ kind, id }) => {
      const noSuch = `There is no such ${catalog.requests.kinds.find((one) => one.kind === kind)?.noun}.`;
      return [nothingAt(id, (await locatorOf(catalog, kind).whyMissing?.(reader, id)) ?? noSuch)];
    },
  );
  const covered = await gather(groupBy(found, ({ kind }) => kind).values(), async (sameKind) =>
    locatorOf(catalog, sameKind[0].kind).covers?.(reader, arnsOf(sameKind)),
  );
  const idsOf = (kind: TargetKind): string[] => {
    const among: Target[] = locatorOf(catalog, kind).goneSince ? [...candidates, ...unfinished] : found;
    return unique(among.filter((target) => target.kind === kind && !covered.includes(target.id)).map(({ id }) => id));
  };
  const ofStacks = expansions.flatMap(({ doomed }) => doomed ?? []);
  const doomed = catalog.requests.kinds.flatMap(({ doomedAs = '', family }) => {
    const ids = [
      ...(request.doomed?.[doomedAs] ?? []),
      ...ofStacks.filter(({ kind }) => kind === doomedAs).map(({ id }) => id),
    ];
    return ids.length > 0 && reach.asked.includes(family) ? [[doomedAs, unique(ids)]] : [];
  });
  return {
    doomed: doomed.length > 0 ? Object.fromEntries(doomed) : undefined,
    unchecked: expansions.flatMap(({ unchecked }) => unchecked ?? []).filter(({ resource }) => !foundIds.has(resource)),
    targets: Object.fromEntries(kinds.map((kind) => [kind, idsOf(kind)])) as TargetSet,
    found,
    stacks: expansions.flatMap(({ stacks }) => stacks ?? []),
    anchors: unique([...[...candidates, ...unfinished].map(({ id }) => id), ...requestAnchors(asked)]),
    retained: expansions.flatMap(({ retained }) => retained ?? []),
    missing: [...expansions, ...missing].flatMap((expansion) => expansion.missing ?? []),
    refusals: expansions.flatMap(({ refusals }) => refusals ?? []),
  };
}

async function expand(catalog: Catalog, reach: Reach, reader: Reader, asked: Targets): Promise<Expansion[]> {
  const named = catalog.requests.kinds.flatMap((listed) =>
    askedFor(asked, listed).flatMap((written) => (listed.kind ? { kind: listed.kind, written } : [])),
  );
  const expansions = await Promise.all([
    gather(named, async ({ kind, written }) => [await expandOne(catalog, reader, kind, written)]),
    gather(asked.stacks, (stack) => expandStack(catalog, reach, reader, stack)),
    asked.tags ? expandTags(catalog, reader, asked.tags) : [],
  ]);
  return expansions.flat();
}

/** Asks each service itself. The tagging API lags by hours, in both directions. */
async function expandTags(catalog: Catalog, reader: Reader, wanted: Tags): Promise<Expansion> {
  const targets = await gather(catalog.requests.kinds, async ({ kind, family }): Promise<Target[]> => {
    if (!kind || family.optional) return [];
    const all = (await locatorOf(catalog, kind).all?.(reader)) ?? [];
    return all.filter(({ tags }) => hasAllTags(tags, wanted)).map(({ arn }) => ({ kind, id: arn }));
  });
  return targets.length > 0 ? { targets } : nothingAt(JSON.stringify(wanted), 'Nothing carries all of these tags.');
}

/** What unfinished runs of the very same targets have deleted. Neither a tag nor a stack leads to it any more. */
async function leftOver(catalog: Catalog, reader: Reader, asked: Targets): Promise<Target[]> {
  const plans = await unfinishedPlans(reader.store, requestAnchors(asked));
  const same = plans.filter(({ request }) => sameValue(request.targets, asked));
  return gather(same, ({ scope }) =>
    gather(
      catalog.requests.kinds,
      async ({ kind }) =>
        kind && (await locatorOf(catalog, kind).goneSince?.(reader, scope))?.map((id) => ({ kind, id })),
    ),
  );
}
