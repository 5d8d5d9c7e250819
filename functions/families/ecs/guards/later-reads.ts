import { DescribeLifecycleHooksCommand } from '@aws-sdk/client-auto-scaling';
import { DescribeContainerInstancesCommand, GetTaskProtectionCommand } from '@aws-sdk/client-ecs';
import { isDenied, isUnanswered } from '../../../aws';
import type { Act, Look } from '../../../engine';
import { AUTO_SCALING, ECS } from '../apis';
import { interfacesAmong, taggedEc2Instances, tasksNamed } from '../inventory';
import { activeServices, doomedHosts, doomedScalingGroups, doomedTasks, tasksToStop } from '../scope';

// Well formed, and nobody's.
const NOBODY = { ecs: '0'.repeat(32), instance: `i-${'0'.repeat(17)}`, interface: `eni-${'0'.repeat(17)}` };

/**
 * Tries the reads that a run makes only once something has stopped or started, so that a denial comes before the first
 * write. A policy that goes by tags denies a read of a made-up task or host, so those are tried only if one may come.
 */
export async function rehearseLaterReads(look: Look, acts: readonly Act[]): Promise<void> {
  const { aws, scope } = look;
  const [tasks, stoppable, services, groups, hosts] = await Promise.all([
    doomedTasks(look),
    tasksToStop(look),
    activeServices(look),
    doomedScalingGroups(look),
    doomedHosts(look),
  ]);
  const starting = services.find(({ hasTasks }) => hasTasks)?.cluster;
  const hasLauncher = acts.some(({ changes }) => changes.some(({ action }) => action.startsWith('disable-')));
  const filling = starting ?? (hasLauncher ? scope.targets.clusters[0] : undefined);
  const [group] = groups;
  const growing = groups.some(({ sizes, members }) => sizes.desired + members.length > 0) && scope.targets.clusters[0];
  const reads = [
    (filling || tasks.length > 0) && interfacesAmong(look, [NOBODY.interface]),
    filling && tasks.length === 0 && tasksNamed(look, filling, [NOBODY.ecs]),
    starting &&
      !stoppable.some(({ service }) => service) &&
      aws.of(ECS).send(new GetTaskProtectionCommand({ cluster: starting, tasks: [NOBODY.ecs] })),
    growing &&
      hosts.length === 0 &&
      aws.of(ECS).send(new DescribeContainerInstancesCommand({ cluster: growing, containerInstances: [NOBODY.ecs] })),
    group && taggedEc2Instances(look, [NOBODY.instance]),
    group &&
      groups.every(({ members }) => members.length === 0) &&
      aws.of(AUTO_SCALING).send(new DescribeLifecycleHooksCommand({ AutoScalingGroupName: group.name })),
  ];
  // Any other answer shows that the read is allowed.
  for (const result of await Promise.allSettled(reads)) {
    if (result.status === 'rejected' && (isDenied(result.reason) || isUnanswered(result.reason))) throw result.reason;
  }
}
