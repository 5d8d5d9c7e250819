import { actionsOf } from '../../aws';
import type { Family } from '../../engine';
import { clusterCounts, lateLaunches, networkInterfaces } from './checks';
import { contract } from './contract';
import { rehearseLaterReads } from './guards/later-reads';
import { occupants } from './guards/occupants';
import { guardTargets, lastingTargets } from './guards/targets';
import { signsOfLife } from './guards/unless-active';
import { hosts } from './hosts/hosts';
import { lifecycleHooks, parkedMembers, scaleInProtection } from './hosts/members';
import { attachedProviders, attachment, managedProviders } from './hosts/providers';
import {
  instanceRefreshes,
  processSuspensions,
  scalingGroupLocks,
  scalingGroupSizes,
  scalingProcesses,
  sizes,
  warmPools,
} from './hosts/scaling-groups';
import { ruleState, rules } from './launchers/rules';
import { scalableTargets, serviceScaling } from './launchers/scalable-targets';
import { scheduleState, schedules } from './launchers/schedules';
import { PROBES } from './probes';
import { WORK_READS, wholeClusters } from './scope';
import { foundWork, linkEcs, tasksStillOpen } from './scope/freeze';
import { LOCATORS } from './scope/locators';
import { desiredCount, managedDaemons, serviceCounts, services, taskSets } from './services/services';
import { taskProtection, tasks } from './services/tasks';
import { deregistrationDelay, deregistrationDelays } from './target-groups/delays';
import { unattachedTargetGroup } from './target-groups/unattached';

export const family: Family = {
  contract,
  reads: [
    ...WORK_READS,
    ...actionsOf('ecs', 'ListContainerInstances', 'DescribeContainerInstances', 'DescribeCapacityProviders'),
    'autoscaling:DescribeAutoScalingGroups',
  ],
  planReads: ['autoscaling:DescribeAutoScalingInstances', 'elasticloadbalancing:DescribeTargetHealth'],
  locators: LOCATORS,
  freeze: linkEcs,
  freezeAfterSurveys: foundWork,
  signsOfLife,
  guard: guardTargets,
  // A rule does not lead back to its cluster, nor a service to its stack.
  alwaysGuarded: wholeClusters,
  guardedAtEnd: lastingTargets,
  rehearse: rehearseLaterReads,
  steps: [
    {
      id: 'hold-launchers',
      title: 'Hold launchers',
      phase: 'stop',
      surveys: [occupants, scalingGroupLocks, scalableTargets, rules, schedules, scalingProcesses],
    },
    {
      id: 'scale-to-zero',
      title: 'Scale to zero',
      phase: 'stop',
      surveys: [occupants, deregistrationDelays, serviceCounts, taskSets, services, managedDaemons],
    },
    {
      id: 'stop-tasks',
      title: 'Stop tasks',
      phase: 'stop',
      surveys: [occupants, taskProtection, tasks],
      learn: tasksStillOpen,
    },
    {
      id: 'empty-hosts',
      title: 'Empty hosts',
      phase: 'empty',
      surveys: [
        occupants,
        scalingGroupLocks,
        instanceRefreshes,
        warmPools,
        scalingGroupSizes,
        scaleInProtection,
        parkedMembers,
        lifecycleHooks,
        hosts,
      ],
    },
    {
      id: 'detach-providers',
      title: 'Detach capacity providers',
      phase: 'release',
      surveys: [occupants, attachedProviders, managedProviders],
    },
  ],
  checks: [lateLaunches, networkInterfaces, clusterCounts],
  probes: PROBES,
  // Capacity comes back before the services that need it, and launchers last.
  settings: [
    deregistrationDelay,
    attachment,
    sizes,
    ...processSuspensions,
    desiredCount,
    serviceScaling,
    ruleState,
    scheduleState,
  ],
  waits: { awaitTargetGroup: [unattachedTargetGroup] },
};
