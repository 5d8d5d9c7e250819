import {
  type ServiceSeed,
  seedSecurityGroup,
  seedService,
  seedTasks,
  seedUnknownLauncher,
} from '../../../simulator/scenarios';
import { NAMES } from '../aim';
import { chosen } from '../arbitraries';
import { standingOf } from '../ledger';
import { isProtected, tagsOf } from '../marks';
import type { ServiceSpec } from '../scenario';
import type { PlantedNamespace } from './cloud-map';
import type { PlantedCluster, Site } from './site';
import type { PlantedTargetGroup } from './target-groups';

export const UNKNOWN_LAUNCHER = 'nightly-script';

export interface Shared {
  readonly namespaces: readonly PlantedNamespace[];
  readonly targetGroups: readonly PlantedTargetGroup[];
}

export function plantWorkloads(site: Site, cluster: PlantedCluster, shared: Shared): void {
  for (const [index, spec] of cluster.spec.services.entries()) {
    plantService(site, cluster, spec, String(NAMES.services[index]), shared);
  }
  plantTask(site, cluster);
  if (!cluster.spec.unknownLauncher) return;
  const seed = { cluster: cluster.name, startedBy: UNKNOWN_LAUNCHER };
  site.ledger.from(standingOf(cluster.whole));
  seedTasks(site.account, seed);
  seedUnknownLauncher(site.account, { ...seed, everySeconds: cluster.whole ? 3 : 60 });
  if (cluster.whole) site.ledger.deadEnds.push(`${UNKNOWN_LAUNCHER} keeps starting tasks`);
}

function providerFor({ providers, spec }: PlantedCluster, capacity: number | undefined): string | undefined {
  return chosen([...providers, ...(spec.spot ? ['FARGATE_SPOT'] : [])], capacity);
}

function plantService(site: Site, cluster: PlantedCluster, spec: ServiceSpec, name: string, shared: Shared): void {
  const { account, aim, ledger, scenario } = site;
  const { kind, count, draining } = spec;
  const doomed = cluster.whole || aim.names(spec);
  const hasCount = kind !== 'daemon' && kind !== 'express';
  const provider = hasCount ? providerFor(cluster, spec.capacity) : undefined;
  // One that is DRAINING with no task is known to nobody, so it is linked to nothing.
  const links = hasCount && !(draining && count === 0) ? spec : undefined;
  const targetGroup = chosen(shared.targetGroups, links?.targetGroup);
  const registries = shared.namespaces.flatMap((one) => one.registries).filter((one) => !one.madeFor);
  const registry = chosen(registries, links?.registry);
  // Service Connect names its Cloud Map service after the ECS one, and a namespace takes each name once.
  const hasRoom = ({ registries: taken }: PlantedNamespace): boolean => taken.every((one) => one.madeFor !== name);
  const connect = kind ? undefined : chosen(shared.namespaces.filter(hasRoom), links?.connect);
  const scaling = hasCount && !draining ? spec.scaling : undefined;

  // A daemon follows its hosts, and a daemon's tasks go with them.
  ledger.from(standingOf(doomed, draining || kind === 'daemon' || (provider && cluster.refreshing)));
  const securityGroup = hasCount ? seedSecurityGroup(account) : undefined;
  const service = seedService(account, {
    cluster: cluster.name,
    name,
    kind,
    count,
    draining,
    provider,
    securityGroup,
    tags: tagsOf(draining ? { guard: spec.guard } : spec),
    targetGroup: targetGroup?.arn,
    registry: registry?.arn,
    serviceConnect: connect?.arn,
    scaling: scaling && scalingSeed(scaling, count),
    protectedTasks: hasCount && !draining && spec.protectedTask ? 1 : 0,
    leavesOrphans: spec.leavesOrphans,
    skipsInactive: spec.skipsInactive,
    stuckDraining: spec.stuckDraining && !draining,
  });
  const { arn, taskArns } = service;
  const live = !draining && taskArns.length > 0;
  ledger.references.set(spec, { name, arn, cluster: cluster.name });
  ledger.stackRows.push({ part: spec, type: 'ECS::Service', physicalId: arn });
  targetGroup?.users.push({ cluster: cluster.name, doomed, live, draining });
  registry?.registrants.push({ arn, doomed, live });
  for (const made of service.discoveryArns) {
    const id = made.slice(made.lastIndexOf('/') + 1);
    const registrants = [{ arn, doomed, live }];
    connect?.registries.push({ spec: {}, id, arn: made, registrants, holdsOthers: false, madeFor: name });
  }

  const changes = doomed && !draining && (!scenario.keepServices || (hasCount && count > 0));
  if (aim.keeps(spec)) ledger.keep(arn, { surely: changes, perhaps: doomed });
  if (scaling && isProtected(scaling)) {
    ledger.keep(String(account.applicationAutoScaling.findTarget(cluster.name, name)?.arn), { surely: doomed });
  }
  if (!doomed) {
    if (!draining && ledger.doomedProviders.has(provider ?? '')) ledger.refusals.push(`${arn} uses ${provider}`);
    else if (live && kind !== 'daemon') refuseTenants(site, cluster, taskArns);
    return;
  }
  ledger.doomedServices.add(arn);
  if (hasCount || draining || !scenario.keepServices) noteStranded(site, cluster, taskArns);
  ledger.hasLastingTarget ||= !draining;
  if (kind === 'blue-green' && scenario.keepServices && !draining) ledger.refusals.push(`${arn} is being deployed`);
  if (!hasCount) ledger.countless.add(arn);
  if (securityGroup) ledger.owned.securityGroups.push(securityGroup);
  if (isProtected(cluster.spec) && cluster.spec.guard !== 'self') {
    ledger.keep(cluster.arn, { surely: !draining, perhaps: true });
  }
  if (spec.stuckDraining && !draining && !scenario.keepServices) ledger.deadEnds.push(`${arn} stays DRAINING`);
}

function scalingSeed(spec: NonNullable<ServiceSpec['scaling']>, count: number): ServiceSeed['scaling'] {
  const bounds = { min: Math.min(1, count), max: 4 };
  return {
    ...bounds,
    alarm: spec.alarm,
    scheduled: spec.scheduled && { ...bounds, everyMinutes: 1 },
    tags: tagsOf(spec),
  };
}

function plantTask(site: Site, cluster: PlantedCluster): void {
  const spec = cluster.spec.task;
  if (!spec) return;
  const stopping = spec.state === 'STOPPING';
  const provider = providerFor(cluster, spec.capacity);
  site.ledger.from(standingOf(cluster.whole, stopping || (provider && cluster.refreshing)));
  const arns = seedTasks(site.account, { cluster: cluster.name, state: spec.state, provider, tags: tagsOf(spec) });
  if (isProtected(spec)) site.ledger.keep(String(arns[0]), { surely: cluster.whole && !stopping });
  if (cluster.whole) noteStranded(site, cluster, arns);
  else if (!stopping) refuseTenants(site, cluster, arns);
}

function hostsOf({ account }: Site, cluster: PlantedCluster, taskArns: readonly string[]): string[] {
  const tasks = [...account.ecs.directory.cluster(cluster.name).liveTasks].filter(({ arn }) => taskArns.includes(arn));
  return tasks.flatMap(({ host }) => host?.instanceId ?? []);
}

function refuseTenants(site: Site, cluster: PlantedCluster, taskArns: readonly string[]): void {
  for (const host of hostsOf(site, cluster, taskArns)) {
    if (cluster.doomedHosts.has(host)) site.ledger.refusals.push(`a task that stays runs on ${host}`);
  }
}

/** A task whose agent is disconnected stops only when its host is deregistered. */
function noteStranded(site: Site, cluster: PlantedCluster, taskArns: readonly string[]): void {
  const { ledger, scenario } = site;
  for (const host of hostsOf(site, cluster, taskArns).filter((one) => cluster.disconnected.has(one))) {
    const goes = cluster.doomedHosts.has(host) && !(scenario.keepServices && ledger.survivingAgents.has(host));
    if (!goes) ledger.deadEnds.push(`a task cannot stop on ${host}, which stays`);
  }
}
