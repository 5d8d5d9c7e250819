import {
  CancelInstanceRefreshCommand,
  DeleteWarmPoolCommand,
  DescribeInstanceRefreshesCommand,
  DescribeWarmPoolCommand,
  ResumeProcessesCommand,
  SuspendProcessesCommand,
  UpdateAutoScalingGroupCommand,
} from '@aws-sdk/client-auto-scaling';
import { gather, listAll, present } from '../../../aws';
import {
  act,
  changeSetting,
  findEach,
  helpfully,
  leftBlocking,
  notYet,
  refuse,
  type Setting,
  type Survey,
} from '../../../engine';
import { sameValue } from '../../../record';
import { commandLine } from '../../../text';
import { AUTO_SCALING } from '../apis';
import { groupNameOf } from '../arns';
import { isLeaving, type ScalingGroup, scalingGroupsAt, taggedEc2Instances } from '../inventory';
import { cueFor } from '../probes';
import { doomedScalingGroups } from '../scope';
import { EC2_TAG_READS, scalingGroupWrites, terminationsOf, touchedWith } from './members';

/** Groups that their owner has said must not be deleted, or that another service runs. */
export const scalingGroupLocks: Survey = {
  find: findEach(doomedScalingGroups, async (_look, { arn: resource, name, deletionProtection, operator }) => {
    if (operator) {
      const reason = `The Auto Scaling group accepts changes only from ${operator}.`;
      return refuse({ resource, reason, remedy: 'Remove its capacity through that service.' });
    }
    if (!deletionProtection) return [];
    const lift = commandLine`aws autoscaling update-auto-scaling-group --deletion-protection none --auto-scaling-group-name ${name}`;
    const reason = `The Auto Scaling group has deletion protection (${deletionProtection}).`;
    return refuse({ resource, reason, remedy: `If it really should go: ${lift}` });
  }),
};

const EMPTY = { min: 0, max: 0, desired: 0 };
// A scheduled action can raise a group's maximum again, so a size of zero does not hold by itself.
const MUST_BE_SUSPENDED = { Launch: true, ScheduledActions: true, Terminate: false };

const processWrites = scalingGroupWrites('SuspendProcesses', 'ResumeProcesses');

const PROCESSES = Object.entries(MUST_BE_SUSPENDED).map(([name, wanted]) => ({
  name,
  wanted,
  setting: suspensionOf(name),
}));

export const processSuspensions = PROCESSES.map(({ setting }) => setting);

export const scalingProcesses: Survey = {
  writes: processWrites,
  find: findEach(doomedScalingGroups, (look, { arn, suspended, owners, touches }) => {
    const wrong = PROCESSES.filter(({ name, wanted }) => suspended.includes(name) !== wanted);
    return gather(wrong, async ({ name, wanted, setting }) => {
      const action = wanted ? 'suspend-process' : 'resume-process';
      const change = { resource: arn, action, name, within: owners[0], from: !wanted, to: wanted } as const;
      const finding = changeSetting(look, setting, { ...change, locator: arn, owners, touches });
      const loss = `Its process ${name} could not be suspended, so the group can still grow.`;
      return wanted ? helpfully(look, { resource: arn, loss }, async () => [finding]) : [finding];
    });
  }),
};

function suspensionOf(process: string): Setting<string, boolean> {
  return {
    writes: processWrites,
    name: `${process}-suspended`,
    async read(reader, arn) {
      const [group] = await scalingGroupsAt(reader, [arn]);
      return group && { value: group.suspended.includes(process), touches: [group] };
    },
    write({ aws }, arn, suspended) {
      const input = { AutoScalingGroupName: groupNameOf(arn), ScalingProcesses: [process] };
      if (suspended) return aws.of(AUTO_SCALING).send(new SuspendProcessesCommand(input));
      return aws.of(AUTO_SCALING).send(new ResumeProcessesCommand(input));
    },
  };
}

export const instanceRefreshes: Survey = {
  reads: ['autoscaling:DescribeInstanceRefreshes'],
  writes: scalingGroupWrites('CancelInstanceRefresh'),
  find: findEach(doomedScalingGroups, async (look, { arn, name: AutoScalingGroupName, owners, touches }) => {
    const describe = new DescribeInstanceRefreshesCommand({ AutoScalingGroupName });
    const refreshes = await listAll(look, AUTO_SCALING, describe, 'InstanceRefreshes');
    const isAny = (statuses: string[]): boolean => refreshes.some(({ Status = '' }) => statuses.includes(Status));
    if (isAny(['Cancelling', 'RollbackInProgress'])) return notYet(arn, 'An instance refresh is still winding down.');
    if (!isAny(['Pending', 'InProgress', 'Baking'])) return undefined;
    const cancel = new CancelInstanceRefreshCommand({ AutoScalingGroupName, WaitForTransitioningInstances: false });
    return act({
      changes: [{ resource: arn, action: 'cancel-instance-refresh', within: owners[0] }],
      touches,
      apply: () => look.aws.of(AUTO_SCALING).send(cancel),
    });
  }),
};

/** A warm pool's instances are not among the group's, and do not follow its sizes. */
export const warmPools: Survey = {
  reads: ['autoscaling:DescribeWarmPool', ...EC2_TAG_READS],
  writes: scalingGroupWrites('DeleteWarmPool'),
  find: findEach(doomedScalingGroups, async (look, group) => {
    const { arn, name: AutoScalingGroupName, warmPool, owners, touches } = group;
    if (!warmPool) return undefined;
    if (warmPool === 'deleting') return notYet(arn, 'Its warm pool is still being deleted.');
    if (look.request.keepServices) return leftBlocking(arn, 'keepServices leaves its warm pool as it is.');
    const describe = new DescribeWarmPoolCommand({ AutoScalingGroupName });
    const pooled = await listAll(look, AUTO_SCALING, describe, 'Instances');
    const ids = pooled.map(({ InstanceId }) => present(InstanceId, 'InstanceId'));
    const instances = await taggedEc2Instances(look, ids);
    return act({
      changes: [{ resource: arn, action: 'delete-warm-pool', within: owners[0] }, ...terminationsOf(instances, group)],
      touches: [...touches, ...instances],
      apply: () =>
        look.aws.of(AUTO_SCALING).send(new DeleteWarmPoolCommand({ AutoScalingGroupName, ForceDelete: true })),
    });
  }),
};

export const sizes: Setting<string, ScalingGroup['sizes']> = {
  writes: scalingGroupWrites('UpdateAutoScalingGroup'),
  name: 'group-sizes',
  async read(reader, arn) {
    const [group] = await scalingGroupsAt(reader, [arn]);
    return group && { value: group.sizes, touches: [group] };
  },
  write({ aws }, arn, { min, max, desired }) {
    const input = { AutoScalingGroupName: groupNameOf(arn), MinSize: min, MaxSize: max, DesiredCapacity: desired };
    return aws.of(AUTO_SCALING).send(new UpdateAutoScalingGroupCommand(input));
  },
};

// Managed scaling would take 15 minutes to get there, and never moves a minimum.
// https://github.com/aws/containers-roadmap/issues/653
export const scalingGroupSizes: Survey = {
  reads: EC2_TAG_READS,
  writes: sizes.writes,
  find: findEach(doomedScalingGroups, async (look, group) => {
    const { arn, name, owners, members } = group;
    const waits = members.map(({ arn: instance, state }) =>
      notYet(instance, `The instance is still ${state} in ${name}.`, { cue: cueFor('members', name, instance) }),
    );
    if (sameValue(group.sizes, EMPTY)) return waits;
    const ending = members.filter((member) => !isLeaving(member));
    const change = { resource: arn, action: 'empty-group', within: owners[0], from: group.sizes, to: EMPTY } as const;
    const touches = await touchedWith(look, group, ending);
    const resize = changeSetting(look, sizes, { ...change, locator: arn, owners, touches });
    return [{ ...resize, changes: [...resize.changes, ...terminationsOf(ending, group)] }, ...waits];
  }),
};
