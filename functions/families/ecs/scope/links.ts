import { arnsOf, gather } from '../../../aws';
import { groupBy, unique } from '../../../collections';
import { type Look, readOnce } from '../../../engine';
import { type Scope, unfinishedPlans } from '../../../record';
import type { Skipped } from '../../../request';
import { clusterOfService, type Service, servicesAt, servicesIn, tasksIn } from '../inventory';

/** Something outside the target that serves it, with the clusters, services or providers that it serves. */
export interface Link {
  readonly arn: string;
  readonly owners: string[];
}

export interface ScalingGroupLink extends Link {
  /** The clusters that its instances work for. */
  readonly clusters: string[];
}

declare module '../../../record/scope' {
  interface Scope {
    /** The services that the whole clusters had. Once deleted, they can only be found by name. */
    readonly knownServices: string[];
    /** The ids of the tasks that had not finished, by cluster. */
    readonly knownTasks: Readonly<Record<string, readonly string[]>>;
    /** Those that still had not when a step last looked. */
    readonly openTasks?: Scope['knownTasks'];
    readonly targetGroups: Link[];
    readonly groups: ScalingGroupLink[];
    /** The clusters that a provider target is attached to, or may still be leaving. */
    readonly providerClusters: string[];
  }
}

export interface Linked<Kind extends Link> {
  readonly links: Kind[];
  readonly skipped: Skipped[];
}

export function ownersOf({ cluster, arn }: Service): string[] {
  return [cluster, arn];
}

export function idsByCluster(tasks: readonly { cluster: string; id: string }[]): Scope['knownTasks'] {
  const byCluster = [...groupBy(tasks, ({ cluster }) => cluster)];
  return Object.fromEntries(byCluster.map(([cluster, some]) => [cluster, unique(some.map(({ id }) => id))]));
}

export function merged<Kind extends Link>(links: readonly Kind[]): Kind[] {
  return [...groupBy(links, ({ arn }) => arn).values()].map((same) => ({
    ...same[0],
    owners: unique(same.flatMap(({ owners }) => owners)),
  }));
}

/** What the links are worked out from. */
export interface LinkSource extends Pick<Scope, 'targets' | 'knownServices' | 'knownTasks'> {
  /** The targets' services, deleted ones too. */
  readonly services: readonly Service[];
  /** The links of this run's own targets in earlier runs that did not finish, which may have had wider scopes. */
  earlier<Kind extends Link>(linksOf: (scope: Scope) => readonly Kind[]): Kind[];
}

export const linkSource = readOnce(async (look: Look): Promise<LinkSource> => {
  const { targets, anchors, requestedAt } = look.scope;
  const [plans, listed, tasks] = await Promise.all([
    unfinishedPlans(look.store, anchors),
    gather(targets.clusters, (cluster) => servicesIn(look, cluster)),
    gather(targets.clusters, (cluster) => tasksIn(look, cluster)),
  ]);
  const scopes = plans.map(({ scope }) => scope);
  const knownServices = unique([
    ...arnsOf(listed),
    // A service that has just become INACTIVE is known only from its tasks, and may have left Cloud Map instances.
    ...tasks.flatMap(({ service }) => service ?? []),
    ...scopes.flatMap((scope) => [...scope.knownServices, ...scope.targets.services]),
  ]).filter((key) => targets.clusters.includes(clusterOfService(key)));
  const named = await servicesAt(look, [...knownServices, ...targets.services]);
  // These are only read, and each is judged by its own cluster and service.
  const earlierTasks = scopes
    .flatMap(({ knownTasks }) => Object.entries(knownTasks))
    .flatMap(([cluster, ids]) => ids.map((id) => ({ cluster, id })));
  const ours = new Set(anchors);
  return {
    targets,
    knownServices,
    knownTasks: idsByCluster(earlierTasks),
    services: named.filter(({ createdAt }) => createdAt <= requestedAt),
    earlier: (linksOf) => scopes.flatMap(linksOf).filter(({ owners }) => owners.some((owner) => ours.has(owner))),
  };
});
