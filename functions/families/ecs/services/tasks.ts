import { GetTaskProtectionCommand, StopTaskCommand, UpdateTaskProtectionCommand } from '@aws-sdk/client-ecs';
import { arnsOf, batchesOf, gather, nameOf, writesOn } from '../../../aws';
import { groupBy, unique } from '../../../collections';
import { type Act, act, type Look, RUN_AGAIN, type Survey, type Wait, wait } from '../../../engine';
import { commandLine } from '../../../text';
import { ECS } from '../apis';
import { type Host, hostsIn, isAlive, type Task } from '../inventory';
import { cueFor } from '../probes';
import { doomedHosts, doomedServices, holderOf, tasksToEnd, tasksToStop } from '../scope';

/** Scale-in protection guards against scaling, not teardown. Only a service's tasks can have it. */
export const taskProtection: Survey = {
  reads: ['ecs:GetTaskProtection'],
  writes: writesOn('task/*', 'ecs:UpdateTaskProtection'),
  async find(look) {
    const serviceTasks = (await tasksToStop(look)).filter(({ service }) => service);
    const byCluster = groupBy(serviceTasks, ({ cluster }) => cluster);
    // Each of these tasks is to be stopped anyway. One call shows that the read is allowed.
    const most = look.needsEveryAct ? undefined : 100;
    return gather(byCluster, ([cluster, inCluster]) => protectionLifts(look, cluster, inCluster.slice(0, most)));
  },
};

async function protectionLifts(look: Look, cluster: string, inCluster: Task[]): Promise<Act[]> {
  const ecs = look.aws.of(ECS);
  const states = await gather(
    batchesOf(100, arnsOf(inCluster)),
    async (tasks) => (await ecs.send(new GetTaskProtectionCommand({ cluster, tasks }))).protectedTasks,
  );
  // The answer can hold `task/<id>` for a task whose own ARN also names its cluster.
  const protectedIds = new Set(
    states.filter((one) => one.protectionEnabled).map(({ taskArn = '' }) => nameOf(taskArn)),
  );
  const protectedTasks = inCluster.filter(({ arn }) => protectedIds.has(nameOf(arn)));
  const holder = await holderOf(look, cluster);
  return batchesOf(10, protectedTasks).map((batch) =>
    act({
      changes: batch.map(({ arn, service }) => ({ resource: arn, action: 'lift-task-protection', within: service })),
      touches: [...batch, ...holder],
      apply: () =>
        ecs.send(new UpdateTaskProtectionCommand({ cluster, tasks: arnsOf(batch), protectionEnabled: false })),
    }),
  );
}

export const tasks: Survey = {
  writes: writesOn('task/*', 'ecs:StopTask'),
  async find(look) {
    const toStop = new Set(await tasksToStop(look));
    const services = new Map((await doomedServices(look)).map((service) => [service.arn, service]));
    const stops = await gather(toStop, async (task) => {
      const { arn, cluster, service = '' } = task;
      const stop = new StopTaskCommand({ cluster, task: arn, reason: `predestroy run ${look.run.id}` });
      return act({
        changes: [{ resource: arn, action: 'stop-task', within: service || cluster }],
        touches: [task, services.get(service) ?? [], await holderOf(look, cluster)].flat(),
        apply: () => look.aws.of(ECS).send(stop),
      });
    });
    return [...stops, ...(await waitsFor(look, toStop))];
  },
};

async function waitsFor(look: Look, toStop: ReadonlySet<Task>): Promise<Wait[]> {
  const unfinished = await tasksToEnd(look);
  const clusters = unique(unfinished.filter(({ host }) => host).map(({ cluster }) => cluster));
  const hosts = new Map((await gather(clusters, (cluster) => hostsIn(look, cluster))).map((host) => [host.arn, host]));
  const doomed = new Set(hosts.size > 0 ? arnsOf(await doomedHosts(look)) : []);
  // The last to be told are the ones to watch.
  const toldAt = ({ stoppingAt = Number.MAX_SAFE_INTEGER }: Task): number => stoppingAt;
  return unfinished
    .toSorted((left, right) => toldAt(left) - toldAt(right))
    .map((task) => {
      const host = hosts.get(task.host ?? '');
      if (host && !host.connected) return stranded(task, host);
      // The next steps need only that no host is terminated under containers that are shutting down.
      const shuttingDown = isAlive(task) && !task.daemon && (!task.wanted || toStop.has(task));
      const holdsStep = shuttingDown && doomed.has(task.host ?? '') && task.createdAt <= look.scope.requestedAt;
      const reason = `The task is still ${task.status} (startedBy: ${task.startedBy ?? 'not set'}).`;
      const remedy =
        task.status === 'DEACTIVATING' ? `It is waiting out a deregistration delay. ${RUN_AGAIN}` : RUN_AGAIN;
      const cue = cueFor(holdsStep ? 'containers' : 'tasks', task.cluster, task.arn);
      return wait({ resource: task.arn, reason, remedy }, { holdsStep, cue });
    });
}

function stranded({ arn, cluster }: Task, host: Host): Wait {
  const deregister = commandLine`aws ecs deregister-container-instance --force --cluster ${cluster} --container-instance ${host.givenArn}`;
  const reason = `The task cannot finish stopping, because the ECS agent on ${host.instanceId} is disconnected.`;
  const remedy = `Reconnect the agent, or give up the host and all of its tasks: ${deregister}`;
  return wait({ resource: arn, reason, remedy });
}
