import { actionsOf, arnsOf, gather, nameOf } from '../../../aws';
import { unique, uniqueBy } from '../../../collections';
import { awsTime, type Guarded, type Look, readOnce } from '../../../engine';
import {
  type Cluster,
  clusterAt,
  clusterOfService,
  clustersAt,
  listedServicesIn,
  type Service,
  servicesAt,
  servicesIn,
  type Task,
  tasksIn,
  tasksNamed,
  wantedTasksIn,
} from '../inventory';

/** What finding a run's clusters, services and tasks reads. */
export const WORK_READS = [
  ...actionsOf('ecs', 'DescribeClusters', 'ListClusters', 'ListServices', 'DescribeServices'),
  ...actionsOf('ecs', 'ListTasks', 'DescribeTasks'),
];

export function isWhole({ scope }: Look, cluster: string): boolean {
  return scope.targets.clusters.includes(cluster);
}

export function wholeClusters(look: Look): Promise<Cluster[]> {
  return clustersAt(look, look.scope.targets.clusters);
}

/** A service's or task's cluster, for the guards. */
export async function holderOf(look: Look, cluster: string): Promise<Guarded[]> {
  const found = await clusterAt(look, cluster);
  return found ? [{ arn: found.arn, tags: found.tags, onlyHosts: !isWhole(look, cluster) }] : [];
}

/**
 * Every service that the scope names or holds, those that must be spared included. Only a thorough look asks again about
 * those of a whole cluster that the run has deleted. One that has been made again is listed.
 */
export const namedServices = readOnce(async (look: Look): Promise<Service[]> => {
  const { targets, knownServices } = look.scope;
  const listed = await gather(targets.clusters, (one) => (look.isThorough ? servicesIn : listedServicesIn)(look, one));
  const deleted = new Set(look.isThorough ? [] : look.history.resourcesOf('delete-service'));
  const named = await servicesAt(look, [...targets.services, ...knownServices.filter((arn) => !deleted.has(arn))]);
  return uniqueBy([...listed, ...named], ({ arn }) => arn);
});

/** ECS gives a service made again the same ARN, so only its age tells it from the one that the run was asked about. */
export function isSpared({ scope, request }: Look, service: Service): boolean {
  if (service.status === 'INACTIVE') return false;
  return service.createdAt > scope.requestedAt || (request.leftoversOnly && service.status === 'ACTIVE');
}

export async function doomedServices(look: Look): Promise<Service[]> {
  return (await namedServices(look)).filter((service) => !isSpared(look, service));
}

/** One that this run has deleted is never written to again: a stale answer could hide a new service of that name. */
export async function activeServices(look: Look): Promise<Service[]> {
  return (await doomedServices(look)).filter(
    ({ arn, status }) => status === 'ACTIVE' && !look.history.made({ resource: arn, action: 'delete-service' }),
  );
}

/** Daemon and Express services can only be emptied by deleting them. */
export function isKeptRunning({ request }: Look, { kind, status }: Service): boolean {
  return request.keepServices && status === 'ACTIVE' && kind !== 'replica';
}

/** Tells whether a service, or a cluster when there is no service, is the run's to empty. */
export const doomedTest = readOnce(async (look: Look): Promise<(cluster: string, service?: string) => boolean> => {
  const spared = new Set((await namedServices(look)).filter((one) => isSpared(look, one)).map(({ arn }) => arn));
  const targeted = new Set(look.scope.targets.services);
  return (cluster, service = '') => !spared.has(service) && (isWhole(look, cluster) || targeted.has(service));
});

/**
 * A task that is stopping is in neither listing when one of the two is stale, so known tasks are also asked for by id.
 * Listing the stopped ones too takes a page after another, and adds only those that came and went since Plan.
 */
async function listedAndKnownTasks(look: Look, cluster: string): Promise<Task[]> {
  const listed = await (look.isThorough ? tasksIn : wantedTasksIn)(look, cluster);
  const listedIds = new Set(listed.map(({ arn }) => nameOf(arn)));
  // An ARN in the old form names no cluster, so it may be any cluster's.
  const mayBeHere = (arn: string): boolean =>
    [`:task/${nameOf(cluster)}/`, ':task/'].some((start) => arn.endsWith(start + nameOf(arn)));
  const stopped = look.history.resourcesOf('stop-task').filter(mayBeHere);
  const { knownTasks, openTasks = knownTasks } = look.scope;
  const known = unique([...((look.isThorough ? knownTasks : openTasks)[cluster] ?? []), ...stopped.map(nameOf)]);
  const unlisted = known.filter((id) => !listedIds.has(id));
  return [...listed, ...(await tasksNamed(look, cluster, unlisted))];
}

export const doomedTasks = readOnce(async (look: Look): Promise<Task[]> => {
  const { clusters, services } = look.scope.targets;
  const withWork = unique([...clusters, ...services.map(clusterOfService)]);
  const tasks = await gather(withWork, (one) => listedAndKnownTasks(look, one));
  const isDoomed = await doomedTest(look);
  // A task names its service and no more, so one that is still stopping can seem to be a new service's of that name.
  const { knownTasks, requestedAt } = look.scope;
  const outlivesService = ({ arn, cluster, service = '', wanted, createdAt }: Task): boolean =>
    (isWhole(look, cluster) || services.includes(service)) &&
    !wanted &&
    createdAt <= requestedAt &&
    Boolean(knownTasks[cluster]?.includes(nameOf(arn)));
  return tasks.filter((task) => isDoomed(task.cluster, task.service) || outlivesService(task));
});

// CloudTrail gives the time of a delete in whole seconds.
const ROUNDING_MS = 1000;

/** The unfinished tasks that must be gone before `ready`. */
export const tasksToEnd = readOnce(async (look: Look): Promise<Task[]> => {
  const [tasks, services] = [await doomedTasks(look), await doomedServices(look)];
  const kept = new Set(services.filter((service) => isKeptRunning(look, service)).map(({ arn }) => arn));
  return tasks.filter(
    ({ finished, service = '', daemon }) => !finished && !kept.has(service) && !(daemon && look.request.keepServices),
  );
});

/**
 * Those of them that the run may stop. A managed daemon's would come straight back, and one that is younger than its
 * service's deletion may be a new service's that ECS does not show yet.
 */
export async function tasksToStop(look: Look): Promise<Task[]> {
  const active = new Set(arnsOf((await doomedServices(look)).filter(({ status }) => status === 'ACTIVE')));
  const isOurs = ({ service, cluster, createdAt }: Task): boolean => {
    if (!service) return isWhole(look, cluster);
    const deletedAt = look.history.madeAt({ resource: service, action: 'delete-service' });
    if (deletedAt === undefined && active.has(service)) return true;
    return createdAt <= (deletedAt ? awsTime(look, deletedAt) : look.scope.requestedAt + ROUNDING_MS);
  };
  return (await tasksToEnd(look)).filter((task) => task.wanted && !task.daemon && isOurs(task));
}
