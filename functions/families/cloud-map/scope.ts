import { arnsOf, gather, NotYetError, nameOf } from '../../aws';
import { unique } from '../../collections';
import { type Guarded, type Look, readOnce } from '../../engine';
import { doomedServices, doomedTest, isKeptRunning, type Task, tasksIn } from '../ecs';
import type { CloudMapInstance } from './inventory/instances';
import { type CloudMapService, cloudMapServiceAt, cloudMapSummaries, namespaceAt, tagsAt } from './inventory/services';

export interface ScopedCloudMapService extends CloudMapService {
  /** `named` and `namespace` are emptied. `linked` loses only the instances of the run's own tasks. */
  readonly reach: 'named' | 'namespace' | 'linked';
  /** The ECS service for which Service Connect made it. */
  readonly madeFor?: { readonly cluster: string; readonly service: string };
  readonly within?: string;
  /** Why it must not be changed. */
  readonly spared?: string;
}

export const scopedCloudMapServices = readOnce(async (look: Look): Promise<ScopedCloudMapService[]> => {
  const { targets, registries } = look.scope;
  const listed = await gather(targets.namespaces, async (namespace) =>
    (await cloudMapSummaries(look, namespace)).map((service) => ({ ...service, namespace })),
  );
  const inNamespaces = arnsOf(listed);
  const arns = unique([...targets.cloudMapServices, ...inNamespaces, ...arnsOf(registries)]);
  return gather(arns, async (arn): Promise<ScopedCloudMapService | undefined> => {
    const link = registries.find((one) => one.arn === arn);
    // A link outlasts its place in the listing, and Plan has to try the read that it will need then.
    const found = (!link && listed.find((one) => one.arn === arn)) || (await cloudMapServiceAt(look, arn));
    if (!found) return undefined;
    const [cluster, service] = link?.owners ?? [];
    const wider = inNamespaces.includes(arn) ? 'namespace' : 'linked';
    const reach = targets.cloudMapServices.includes(arn) ? 'named' : wider;
    return {
      ...found,
      reach,
      madeFor: link?.exclusive && cluster && service ? { cluster, service } : undefined,
      within: reach === 'namespace' ? found.namespace : service,
      spared: whySpared(look, found),
    };
  });
});

/** The service and its namespace. A listing has no tags, so they are read only for one that is to change. */
export async function touchesOf(look: Look, { arn, namespace }: CloudMapService): Promise<Guarded[]> {
  const [tags, holder] = await Promise.all([tagsAt(look, arn), namespaceAt(look, namespace)]);
  if (!tags) throw new NotYetError(`Cloud Map lists ${arn}, and cannot find its tags`);
  const onlyHosts = !look.scope.targets.namespaces.includes(namespace);
  return [{ arn, tags }, ...(holder ? [{ ...holder, onlyHosts }] : [])];
}

function whySpared({ scope }: Look, { arn, createdAt, madeByAnotherAccount }: CloudMapService): string | undefined {
  if (createdAt > scope.requestedAt) return 'This Cloud Map service was created after the run was asked for.';
  if (madeByAnotherAccount) return 'Another account created this Cloud Map service.';
  return scope.retained.includes(arn) ? 'Its stack retains this Cloud Map service.' : undefined;
}

/**
 * - `ours`: a task of the run's own services registered it.
 * - `live`: it may belong to a running task that stays.
 * - `orphan`: an ECS task outside the scope registered it, and is gone.
 * - `manual`: ECS did not register it.
 */
export type Ownership = 'ours' | 'live' | 'orphan' | 'manual';

export async function ownershipOf(
  look: Look,
  { madeFor }: ScopedCloudMapService,
  instance: CloudMapInstance,
  registeredIds: ReadonlySet<string>,
): Promise<Ownership> {
  if (instance.remote) return 'live';
  const origin = instance.origin ?? madeFor;
  if (!origin) return 'manual';
  const kept =
    look.request.keepServices &&
    (await doomedServices(look)).some((one) => one.arn === origin.service && isKeptRunning(look, one));
  if (!kept && (await doomedTest(look))(origin.cluster, origin.service)) return 'ours';
  const tasks = (await tasksIn(look, origin.cluster)).filter(
    ({ service, wanted }) => wanted && service === origin.service,
  );
  return tasks.some((task) => mayOwn(task, instance, registeredIds)) ? 'live' : 'orphan';
}

/** AWS does not promise that an instance's id is its task's, so a task that cannot be ruled out is ruled in. */
function mayOwn(task: Task, { id, address }: CloudMapInstance, registeredIds: ReadonlySet<string>): boolean {
  const taskId = nameOf(task.arn);
  if (registeredIds.has(taskId)) return id === taskId;
  return !task.address || !address || task.address === address;
}
