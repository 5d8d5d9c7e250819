import {
  DescribeServicesCommand,
  ListServicesCommand,
  ListTagsForResourceCommand,
  type Service as SdkService,
} from '@aws-sdk/client-ecs';
import { arnsOf, batchesOf, gather, ignoring, listAll, nameOf, present, type Tagged, tagsFrom } from '../../../aws';
import { groupBy, unique } from '../../../collections';
import { type Reader, readOnce, readOnceInBatches } from '../../../engine';
import { ECS } from '../apis';
import { serviceArnIn } from '../arns';
import { allClusters, clusterAt } from './clusters';
import { CLUSTER_GONE, checked } from './failures';
import { tasksIn } from './tasks';

export interface Service extends Tagged {
  /** ECS gives it an ARN in the old form. `arn` is always the long form, which names the cluster. */
  readonly hasOldArn: boolean;
  readonly name: string;
  readonly cluster: string;
  readonly status: string;
  readonly createdAt: number;
  readonly kind: 'replica' | 'daemon' | 'express';
  readonly desiredCount: number;
  /** A blue/green or CodeDeploy deployment has two revisions running side by side. */
  readonly shiftingTraffic: boolean;
  readonly hasTasks: boolean;
  readonly externalTaskSets: string[];
  readonly providers: string[];
  readonly targetGroups: string[];
  readonly registries: string[];
  /** The Cloud Map services that Service Connect made for it. */
  readonly connectRegistries: string[];
}

export function clusterOfService(key: string): string {
  return key.slice(0, key.lastIndexOf('/')).replace(':service/', ':cluster/');
}

/** INACTIVE ones too, for as long as ECS remembers them. A call takes ten, of one cluster. */
export const servicesAt = readOnceInBatches(Number.MAX_SAFE_INTEGER, (reader, keys): Promise<Service[]> => {
  const batches = [...groupBy(keys, clusterOfService)].flatMap(([cluster, inCluster]) =>
    batchesOf(10, inCluster).map((batch) => ({ cluster, services: batch.map(nameOf) })),
  );
  return gather(batches, async (batch) => {
    const describe = new DescribeServicesCommand({ ...batch, include: ['TAGS'] });
    const answer = await ignoring(CLUSTER_GONE, reader.aws.of(ECS).send(describe));
    return answer && checked(answer).services?.map((service) => serviceFrom(batch.cluster, service));
  });
});

/** Without those that are DRAINING, as ECS does not list them: https://github.com/aws/aws-cli/issues/1334 */
export const listedServicesIn = readOnce(async (reader: Reader, cluster: string): Promise<Service[]> => {
  const list = (resourceManagementType?: 'ECS'): Promise<string[]> =>
    listAll(reader, ECS, new ListServicesCommand({ cluster, resourceManagementType, maxResults: 100 }), 'serviceArns');
  // Whether a plain listing includes Express services is not documented.
  const listed = (await ignoring(CLUSTER_GONE, Promise.all([list(), list('ECS')]))) ?? [];
  const keys = listed.flat().map((arn) => serviceArnIn(cluster, nameOf(arn)));
  return servicesAt(reader, keys);
});

/** A DRAINING service is known only from its tasks. */
export const servicesIn = readOnce(async (reader: Reader, cluster: string): Promise<Service[]> => {
  const [found, listed] = await Promise.all([clusterAt(reader, cluster), listedServicesIn(reader, cluster)]);
  const draining = found?.counts.drainingServices ? await tasksIn(reader, cluster) : [];
  return servicesAt(reader, [...arnsOf(listed), ...draining.flatMap(({ service }) => service ?? [])]);
});

export async function allServices(reader: Reader): Promise<Service[]> {
  const busy = (await allClusters(reader)).filter(({ counts }) => counts.activeServices + counts.drainingServices > 0);
  const services = await gather(busy, ({ arn }) => servicesIn(reader, arn));
  return services.filter(({ status }) => status !== 'INACTIVE');
}

function serviceFrom(cluster: string, service: SdkService): Service {
  const { deployments = [], taskSets = [] } = service;
  const name = present(service.serviceName, 'serviceName');
  const parts = [service, ...taskSets];
  const strategies = [...parts, ...deployments].flatMap((part) => part.capacityProviderStrategy ?? []);
  const balancers = parts.flatMap((part) => part.loadBalancers ?? []);
  const connections = deployments.flatMap((part) => part.serviceConnectResources ?? []);
  const external = service.deploymentController?.type === 'EXTERNAL' ? taskSets : [];
  const daemon = service.schedulingStrategy === 'DAEMON' ? 'daemon' : 'replica';
  return {
    arn: serviceArnIn(cluster, name),
    hasOldArn: service.serviceArn !== serviceArnIn(cluster, name),
    name,
    cluster,
    tags: tagsFrom(service.tags),
    status: present(service.status, 'status'),
    createdAt: present(service.createdAt, 'createdAt').getTime(),
    kind: service.resourceManagementType === 'ECS' ? 'express' : daemon,
    desiredCount: service.desiredCount ?? 0,
    shiftingTraffic: revisionsInUse(service) > 1,
    hasTasks: Boolean(service.desiredCount || service.runningCount || service.pendingCount),
    externalTaskSets: known(external.filter(({ status }) => status !== 'DRAINING').map(({ taskSetArn }) => taskSetArn)),
    providers: known(strategies.map(({ capacityProvider }) => capacityProvider)),
    targetGroups: known(
      balancers.flatMap((one) => [one.targetGroupArn, one.advancedConfiguration?.alternateTargetGroupArn]),
    ),
    registries: known(parts.flatMap((part) => part.serviceRegistries ?? []).map(({ registryArn }) => registryArn)),
    connectRegistries: known(connections.map(({ discoveryArn }) => discoveryArn)),
  };
}

function revisionsInUse(service: SdkService): number {
  const { deploymentController, deploymentConfiguration, taskSets = [], deployments = [] } = service;
  const inUse = (revisions: { status?: string }[]): number =>
    revisions.filter(({ status }) => status === 'PRIMARY' || status === 'ACTIVE').length;
  if (deploymentController?.type === 'CODE_DEPLOY') return inUse(taskSets);
  return (deploymentConfiguration?.strategy ?? 'ROLLING') === 'ROLLING' ? 1 : inUse(deployments);
}

function known(values: (string | undefined)[]): string[] {
  return unique(values.filter((value) => value !== undefined));
}

/** For task sets and daemons, whose descriptions come without tags. */
export async function taggedEcsResource({ aws }: Reader, arn: string): Promise<Tagged> {
  const { tags } = await aws.of(ECS).send(new ListTagsForResourceCommand({ resourceArn: arn }));
  return { arn, tags: tagsFrom(tags) };
}
