import { DescribeAutoScalingInstancesCommand } from '@aws-sdk/client-auto-scaling';
import { arnsOf, batchesOf, gather, listAll, nameOf } from '../../../aws';
import { unique } from '../../../collections';
import type { Look, Reader } from '../../../engine';
import { oldValuesOf, type TargetSet } from '../../../record';
import { AUTO_SCALING } from '../apis';
import {
  allClusters,
  type Host,
  hostsIn,
  providersNamed,
  providersOf,
  type ScalingGroup,
  scalingGroupsAt,
  scalingGroupsNamed,
  usesAny,
} from '../inventory';
import type { Linked, LinkSource, ScalingGroupLink } from '../scope';
import { isWhole } from '../scope';
import { attachment } from './providers';

/** One way in which a target leads to a group. */
interface Route {
  readonly groupName: string;
  readonly owner: string;
}

/** The clusters that a group works for. */
interface Users {
  readonly byProvider: string[];
  readonly byHost: string[];
  readonly hosts: Host[];
}

/** A group is in scope when a target leads to it and it serves no cluster beyond that target's. */
export async function linkScalingGroups(reader: Look, source: LinkSource): Promise<Linked<ScalingGroupLink>> {
  const { targets } = source;
  const ownHosts = await gather(targets.clusters, (cluster) => hostsIn(reader, cluster));
  const [routes, resumed] = await Promise.all([routesFrom(reader, targets, ownHosts), resumedRoutes(reader, source)]);
  const allRoutes = [...routes, ...resumed];
  const going = [...targets.stackGroups, ...targets.scalingGroups];
  const groups = await scalingGroupsNamed(reader, [...allRoutes.map(({ groupName }) => groupName), ...going]);
  const result: Linked<ScalingGroupLink> = { links: [], skipped: [] };
  for (const group of groups) {
    const users = await usersOf(reader, group, ownHosts);
    const clusters = unique([...users.byProvider, ...users.byHost]);
    const owners = unique(allRoutes.filter(({ groupName }) => groupName === group.name).map(({ owner }) => owner));
    const isNamed = targets.scalingGroups.includes(group.name);
    const stranger = strangerAmong(users, targets, group, owners) ?? (await strangerBefore(reader, users, group));
    if (stranger) {
      const reason = `It also serves ${stranger}, so it keeps running and may add new hosts.${isNamed ? ' Add that cluster, or the capacity provider in front of the group, to the request.' : ''}`;
      result.skipped.push({ resource: group.arn, reason, blocks: isNamed });
    } else if (isNamed || owners.length + clusters.length > 0) {
      result.links.push({ arn: group.arn, owners: unique([...owners, group.name]), clusters });
    }
  }
  return result;
}

async function routesFrom(reader: Reader, targets: TargetSet, ownHosts: Host[]): Promise<Route[]> {
  const clusterOfInstance = new Map(ownHosts.map(({ instanceId, cluster }) => [instanceId, cluster]));
  const instanceIds = [...clusterOfInstance.keys()].filter((id) => id.startsWith('i-'));
  const [named, attached, members] = await Promise.all([
    providersNamed(reader, targets.providers.map(nameOf)),
    gather(targets.clusters, async (owner) =>
      (await providersOf(reader, owner)).map(({ groupName }) => ({ groupName, owner })),
    ),
    gather(batchesOf(50, instanceIds), (InstanceIds) =>
      listAll(reader, AUTO_SCALING, new DescribeAutoScalingInstancesCommand({ InstanceIds }), 'AutoScalingInstances'),
    ),
  ]);
  return [
    ...named.map(({ groupName, arn }) => ({ groupName, owner: arn })),
    ...attached,
    ...members.map((one) => ({
      groupName: one.AutoScalingGroupName,
      owner: clusterOfInstance.get(one.InstanceId ?? ''),
    })),
  ].filter((route): route is Route => Boolean(route.groupName && route.owner));
}

/** An earlier run's group counts only while it is still at zero. Otherwise someone has put it to use again. */
async function resumedRoutes(reader: Reader, { earlier }: LinkSource): Promise<Route[]> {
  const links = earlier((scope) => scope.groups);
  const groups = await scalingGroupsAt(reader, arnsOf(links));
  return links.flatMap(({ arn, owners }) => {
    const group = groups.find((one) => one.arn === arn && one.sizes.max === 0);
    return group ? owners.map((owner) => ({ groupName: group.name, owner })) : [];
  });
}

async function usersOf(reader: Reader, group: ScalingGroup, ownHosts: Host[]): Promise<Users> {
  const clusters = await allClusters(reader);
  const attached = clusters.flatMap((cluster) => cluster.providers);
  const providers = await providersNamed(reader, attached);
  const fronts = providers.filter(({ groupName }) => groupName === group.name).map(({ name }) => name);
  const members = new Set(group.members.map(({ id }) => id));
  const isMember = ({ instanceId }: Host): boolean => members.has(instanceId);
  const allAccountedFor = new Set(ownHosts.filter(isMember).map(({ instanceId }) => instanceId)).size === members.size;
  const searched = allAccountedFor ? ownHosts : await gather(clusters, ({ arn }) => hostsIn(reader, arn));
  const hosts = searched.filter(isMember);
  return {
    byProvider: clusters.filter((one) => usesAny(one, fronts)).map(({ arn }) => arn),
    byHost: unique(hosts.map(({ cluster }) => cluster)),
    hosts,
  };
}

function strangerAmong(users: Users, targets: TargetSet, group: ScalingGroup, owners: string[]): string | undefined {
  const stays = (cluster: string): boolean => !targets.clusters.includes(cluster);
  const [byProvider, byHost] = [users.byProvider.filter(stays), users.byHost.filter(stays)];
  const providerIsTarget = owners.some((owner) => targets.providers.includes(owner));
  if (!providerIsTarget && byProvider.length > 0) return byProvider[0];
  if (byProvider.length > 0) return byHost.find((cluster) => !byProvider.includes(cluster));
  const providers = targets.providers.map(nameOf);
  const goes = providerIsTarget
    ? users.hosts.every(({ provider = '' }) => providers.includes(provider))
    : [...targets.stackGroups, ...targets.scalingGroups].includes(group.name);
  return goes && servesOneCluster(users, group) ? undefined : byHost[0];
}

/**
 * A group that is itself being deleted may have the one cluster that it was made for. An instance that is no host may
 * be one that an earlier run deregistered, and then the cluster that is left is a neighbour.
 */
function servesOneCluster({ byProvider, byHost, hosts }: Users, { members, sizes }: ScalingGroup): boolean {
  const registered = new Set(hosts.map(({ instanceId }) => instanceId));
  const allAreHosts = members.every(({ id, state }) => state !== 'InService' || registered.has(id));
  return unique([...byProvider, ...byHost]).length === 1 && (allAreHosts || sizes.max === 0);
}

/**
 * Once an earlier run has detached a provider, a neighbour can look like the one cluster that its group serves.
 * A provider that has since been deleted may have been any group's.
 */
async function strangerBefore(look: Look, users: Users, group: ScalingGroup): Promise<string | undefined> {
  const others = users.byHost.filter((cluster) => !isWhole(look, cluster) && !users.byProvider.includes(cluster));
  if (others.length === 0 || group.sizes.max === 0) return undefined;
  const { values } = await oldValuesOf(look.store, 'lasting', look.scope.anchors);
  const detaches = values.filter(({ setting, returnedAt }) => setting === attachment.name && returnedAt === undefined);
  const formerly = await gather(detaches, async ({ resource, original }) => {
    const names = (original as { providers: string[] }).providers;
    const found = await providersNamed(look, names);
    return found.length < names.length || found.some(({ groupName }) => groupName === group.name) ? resource : [];
  });
  return formerly.length > 0 ? others.find((cluster) => !formerly.includes(cluster)) : undefined;
}
