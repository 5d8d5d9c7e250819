import {
  DeleteDaemonCommand,
  DeleteExpressGatewayServiceCommand,
  DeleteServiceCommand,
  DeleteTaskSetCommand,
  UpdateServiceCommand,
} from '@aws-sdk/client-ecs';
import { gather, nameOf, writesOn } from '../../../aws';
import {
  act,
  changeSetting,
  findEach,
  type Look,
  leftBlocking,
  notYet,
  RUN_AGAIN,
  refuse,
  type Setting,
  type Survey,
  type Wait,
  wait,
} from '../../../engine';
import { commandLine } from '../../../text';
import { ECS } from '../apis';
import {
  clusterAt,
  clusterOfService,
  type Daemon,
  daemonsIn,
  type Service,
  servicesAt,
  taggedEcsResource,
} from '../inventory';
import { cueFor } from '../probes';
import { activeServices, doomedServices, holderOf, isKeptRunning, ownersOf } from '../scope';

// ECS allows a burst of 50 service writes and then 5 a second. Beyond 25 services, one forced delete each is quicker.
const MOST_TO_SCALE_FIRST = 25;

export const desiredCount: Setting<{ readonly arn: string; readonly createdAt: number }, number> = {
  writes: writesOn('service/*', 'ecs:UpdateService'),
  name: 'desired-count',
  async read(reader, { arn, createdAt }) {
    const [[service], cluster] = await Promise.all([
      servicesAt(reader, [arn]),
      clusterAt(reader, clusterOfService(arn)),
    ]);
    if (!cluster || service?.status !== 'ACTIVE' || service.createdAt !== createdAt) return undefined;
    return { value: service.desiredCount, touches: [service, { ...cluster, onlyHosts: true }] };
  },
  write({ aws }, { arn }, count) {
    const update = { cluster: clusterOfService(arn), service: nameOf(arn), desiredCount: count };
    return aws.of(ECS).send(new UpdateServiceCommand(update));
  },
};

async function skipsScaling(look: Look): Promise<boolean> {
  const count = Math.max((await activeServices(look)).length, look.scope.knownServices.length);
  return !look.request.keepServices && count > MOST_TO_SCALE_FIRST;
}

const servicesToScale = async (look: Look): Promise<Service[]> =>
  (await skipsScaling(look)) ? [] : activeServices(look);

export const serviceCounts: Survey = {
  writes: desiredCount.writes,
  find: findEach(servicesToScale, async (look, service) => {
    const { arn, cluster, createdAt, kind, desiredCount: from } = service;
    if (isKeptRunning(look, service))
      return leftBlocking(arn, `keepServices leaves this ${kind} service as it is: it has no count to set.`);
    // AWS does not say that a count of zero empties both revisions, and only a delete is sure to.
    if (look.request.keepServices && service.shiftingTraffic) {
      const reason = 'A deployment is under way, so the service may not stay at zero.';
      return refuse({ resource: arn, reason, remedy: 'Finish or stop the deployment, or leave out keepServices.' });
    }
    if (kind !== 'replica' || from === 0) return undefined;
    const change = { resource: arn, action: 'scale-to-zero', within: cluster, from, to: 0 } as const;
    const [owners, touches] = [ownersOf(service), [service, ...(await holderOf(look, cluster))]];
    return changeSetting(look, desiredCount, { ...change, locator: { arn, createdAt }, owners, touches });
  }),
};

/** An external controller's task sets. CodeDeploy's cannot be deleted apart from their service. */
export const taskSets: Survey = {
  reads: ['ecs:ListTagsForResource'],
  writes: writesOn('task-set/*', 'ecs:DeleteTaskSet'),
  async find(look) {
    if (look.request.keepServices) return [];
    const sets = (await activeServices(look)).flatMap((service) =>
      service.externalTaskSets.map((taskSet) => ({ service, taskSet })),
    );
    return gather(sets, async ({ service, taskSet }) => {
      const { arn, cluster, name } = service;
      return act({
        changes: [{ resource: taskSet, action: 'delete-task-set', within: arn }],
        touches: [await taggedEcsResource(look, taskSet), service, ...(await holderOf(look, cluster))],
        apply: () => look.aws.of(ECS).send(new DeleteTaskSetCommand({ cluster, service: name, taskSet, force: true })),
      });
    });
  },
};

/** A service at zero still blocks its cluster and its capacity provider, so it has to be deleted. */
export const services: Survey = {
  writes: writesOn('service/*', 'ecs:DeleteService', 'ecs:DeleteExpressGatewayService'),
  async find(look) {
    const active = new Set(await activeServices(look));
    const unscaled = await skipsScaling(look);
    const deletions = await gather(look.request.keepServices ? [] : active, async (service) => [
      act({
        changes: [{ resource: service.arn, action: 'delete-service', within: service.cluster }],
        touches: [service, ...(await holderOf(look, service.cluster))],
        standsAlone: unscaled && service.targetGroups.length + service.externalTaskSets.length === 0,
        apply: () => remove(look, service),
      }),
    ]);
    const leaving = (await doomedServices(look)).filter((one) => one.status !== 'INACTIVE' && !active.has(one));
    return [...deletions, ...leaving.map(stillDraining)];
  },
};

function remove({ aws }: Look, { arn, cluster, name, kind }: Service): Promise<unknown> {
  if (kind === 'express') return aws.of(ECS).send(new DeleteExpressGatewayServiceCommand({ serviceArn: arn }));
  return aws.of(ECS).send(new DeleteServiceCommand({ cluster, service: name, force: true }));
}

function stillDraining({ arn, cluster, name }: Service): Wait {
  const events = commandLine`aws ecs describe-services --cluster ${cluster} --services ${name} --query services[0].events[:5]`;
  const remedy = `${RUN_AGAIN} If it stays so after its tasks have stopped, its IAM role or policy is gone: put it back, or ask AWS Support. To see why: ${events}`;
  return wait(
    { resource: arn, reason: 'The service is still DRAINING.', remedy },
    { cue: cueFor('services', cluster, arn) },
  );
}

const doomedDaemons = (look: Look): Promise<Daemon[]> =>
  gather(look.scope.targets.clusters, (one) => daemonsIn(look, one));

/** These go after the services: deleting a daemon makes ECS launch new instances for any service that is left. */
export const managedDaemons: Survey = {
  reads: ['ecs:ListDaemons', 'ecs:ListTagsForResource'],
  writes: writesOn('daemon/*', 'ecs:DeleteDaemon'),
  find: findEach(doomedDaemons, async (look, { arn, cluster, deleting }) => {
    if (deleting) return notYet(arn, 'The managed daemon is still being deleted.');
    if (look.request.keepServices) return leftBlocking(arn, 'keepServices leaves this managed daemon as it is.');
    return act({
      changes: [{ resource: arn, action: 'delete-daemon', within: cluster }],
      touches: [await taggedEcsResource(look, arn), ...(await holderOf(look, cluster))],
      apply: () => look.aws.of(ECS).send(new DeleteDaemonCommand({ daemonArn: arn })),
    });
  }),
};
