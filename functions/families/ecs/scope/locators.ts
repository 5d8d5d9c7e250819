import { arnIn, arnsOf, gather, isDenied, nameOf, type Tagged } from '../../../aws';
import { type Expansion, type Family, nothingAt, type Reader, refuse } from '../../../engine';
import { similarNames } from '../../../text';
import { serviceArnIn } from '../arns';
import {
  allClusters,
  allServices,
  clusterAt,
  clusterOfService,
  clustersAt,
  providersNamed,
  scalingGroupsNamed,
  servicesAt,
  servicesIn,
} from '../inventory';
import { type ServiceName, serviceNameOf } from '../request';
import { readContents } from './read-ahead';

export const LOCATORS = {
  clusters: {
    find: clustersAt,
    readAhead: readContents,
    all: (reader) => allClusters(reader),
    whyMissing: async (reader, arn) => `There is no such ECS cluster.${await hint(arn, allClusters(reader))}`,
  },
  services: {
    find: async (reader, keys) => (await servicesAt(reader, keys)).filter(({ status }) => status !== 'INACTIVE'),
    all: allServices,
    expand: expandService,
    async whyMissing(reader, key) {
      const cluster = clusterOfService(key);
      if (!(await clusterAt(reader, cluster))) {
        return `There is no such cluster as ${nameOf(cluster)}.${await hint(cluster, allClusters(reader))}`;
      }
      const active = servicesIn(reader, cluster).then((all) => all.filter(({ status }) => status === 'ACTIVE'));
      return `There is no such ECS service.${await hint(key, active)}`;
    },
    async goneSince(reader, { targets, requestedAt }) {
      const named = await servicesAt(reader, targets.services);
      const others = arnsOf(named.filter(({ status, createdAt }) => status === 'ACTIVE' || createdAt > requestedAt));
      return targets.services.filter((arn) => !others.includes(arn));
    },
    // A deleted service has no tags to show, and may still have tasks.
    needingTag: (look, found, carries) =>
      gather(look.scope.targets.services, async (id) => {
        const service = found.find((one) => one.id === id);
        const cluster = await clusterAt(look, clusterOfService(id));
        const isNamed = look.request.targets.services.some(({ name }) => name === nameOf(id));
        const inStack = service ? service.stack : !isNamed;
        return !cluster || inStack || carries(cluster) ? [] : [service ?? { arn: id, tags: {} }];
      }),
  },
  providers: { find: (reader, arns) => providersNamed(reader, arns.map(nameOf)) },
  scalingGroups: { find: scalingGroupTargets },
  stackGroups: { find: scalingGroupTargets, indirect: true },
} satisfies Family['locators'];

async function scalingGroupTargets(reader: Reader, names: string[]): Promise<Tagged[]> {
  return (await scalingGroupsNamed(reader, names)).map(({ name, tags }) => ({ arn: name, tags }));
}

/** A role that may not list the neighbours only goes without the hint. */
async function hint(id: string, listing: Promise<{ name: string }[]>): Promise<string> {
  const neighbours = await listing.catch((error: unknown) => (isDenied(error) ? [] : Promise.reject(error)));
  const names = neighbours.map(({ name }) => name);
  const similar = similarNames(nameOf(id), names);
  return similar.length > 0 ? ` Similar names: ${similar.join(', ')}.` : '';
}

/** An old-format ARN names no cluster, so the service is looked for in its stack's clusters and then in all. */
async function expandService(
  reader: Reader,
  written: ServiceName | string,
  beside: readonly string[] = [],
): Promise<Expansion> {
  const { name, cluster } = typeof written === 'string' ? fromPhysicalId(reader, written) : written;
  if (cluster) return { targets: [{ kind: 'services', id: serviceArnIn(cluster, name) }] };
  const arn = arnIn(reader.home, 'ecs', `service/${name}`);
  const everywhere = (await allClusters(reader)).map((one) => serviceArnIn(one.arn, name));
  const found = (await servicesAt(reader, everywhere)).filter((one) => one.hasOldArn && one.status !== 'INACTIVE');
  const likely = found.filter((one) => beside.includes(one.cluster));
  const [service, ...others] = likely.length > 0 ? likely : found;
  if (!service) return nothingAt(arn, 'No cluster has this service.');
  if (others.length === 0) return { targets: [{ kind: 'services', id: service.arn }] };
  const reason = `This old-format ARN names no cluster, and ${others.length + 1} clusters have such a service.`;
  const remedy = 'Give "service" and "cluster" together.';
  return { refusals: [refuse({ resource: arn, reason, remedy })] };
}

/** A stack has the service's ARN, or `ARN|cluster`. */
function fromPhysicalId({ home }: Reader, physicalId: string): ServiceName {
  const [arn = '', cluster] = physicalId.split('|');
  const service = serviceNameOf(arn, home, 'stack');
  return cluster ? { ...service, cluster: arnIn(home, 'ecs', `cluster/${nameOf(cluster)}`) } : service;
}
