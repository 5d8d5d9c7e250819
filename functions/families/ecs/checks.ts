import { arnIn } from '../../aws';
import { groupBy } from '../../collections';
import { awsTime, type Look, notYet, RUN_AGAIN, type Survey, type Wait, wait } from '../../engine';
import { interfacesAmong, type Task } from './inventory';
import { cueFor } from './probes';
import { doomedTasks, wholeClusters } from './scope';

// A disabled rule goes on firing for what AWS calls a short time, and a new task takes a moment to be listed.
// https://docs.aws.amazon.com/eventbridge/latest/APIReference/API_DisableRule.html
const PAUSE_SECONDS = 30;
// Two turns of a launcher that fires every minute, the shortest period that AWS's schedulers offer.
const QUIET_SECONDS = 125;
// Tasks closer together than this are taken for one launch.
const BATCH_SECONDS = 5;

/** An empty cluster proves nothing while something may be about to start another task. */
export const lateLaunches: Survey = {
  async find(look) {
    const [resource] = look.scope.targets.clusters;
    if (!resource) return [];
    const pauses = (['disable-rule', 'disable-schedule'] as const).map((action) => look.history.madeAt(action) ?? 0);
    const pauseTakesHold = Math.max(...pauses) + PAUSE_SECONDS * 1000;
    const reason = 'A rule or schedule has only just been disabled, and may still start a task.';
    const pausing = Date.now() < pauseTakesHold ? [notYet(resource, reason, { cue: { at: pauseTakesHold } })] : [];
    return [...pausing, ...(await activeLaunchers(look, awsTime(look, pauseTakesHold)))];
  },
};

async function activeLaunchers(look: Look, pauseTakesHold: number): Promise<Wait[]> {
  const now = awsTime(look);
  const isExplained = ({ startedBy = '', createdAt }: Task): boolean =>
    /^(events-rule|chronos-schedule)/.test(startedBy) && createdAt < Math.max(pauseTakesHold, look.scope.requestedAt);
  const recent = (await doomedTasks(look)).filter(
    (task) => !task.service && !task.daemon && !isExplained(task) && task.createdAt > now - 2 * QUIET_SECONDS * 1000,
  );
  const isActive = (tasks: Task[]): boolean => {
    const times = tasks.map(({ createdAt }) => createdAt);
    const latest = Math.max(...times);
    const repeats = latest > look.scope.requestedAt || latest - Math.min(...times) > BATCH_SECONDS * 1000;
    return repeats && latest > now - QUIET_SECONDS * 1000;
  };
  const lookUp = 'aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventName,AttributeValue=RunTask';
  return [...groupBy(recent, ({ cluster, startedBy }) => `${cluster} ${startedBy}`).values()]
    .filter(isActive)
    .map(([task]) =>
      wait({
        resource: task.cluster,
        reason: `Something keeps starting tasks here (startedBy: ${task.startedBy ?? 'not set'}, group: ${task.group}).`,
        remedy: `Stop it, then run again. To find it: ${lookUp}`,
      }),
    );
}

/** A task's interface holds its security groups and subnet, and EC2 can still list it after the task has STOPPED. */
export const networkInterfaces: Survey = {
  reads: ['ec2:DescribeNetworkInterfaces'],
  async find(look) {
    const ids = (await doomedTasks(look)).filter(({ finished }) => finished).flatMap(({ interfaces }) => interfaces);
    const reason = "A stopped task's network interface still holds its security groups and subnet.";
    return (await interfacesAmong(look, ids)).map(({ NetworkInterfaceId }) => {
      const resource = arnIn(look.home, 'ec2', `network-interface/${NetworkInterfaceId}`);
      const cue = cueFor('taskInterfaces', undefined, resource);
      return wait({ resource, reason, remedy: `Only ECS can remove it. ${RUN_AGAIN}` }, { cue });
    });
  },
};

const NOUNS = {
  activeServices: 'active services',
  drainingServices: 'DRAINING services',
  tasks: 'running or pending tasks',
  hosts: 'container instances',
} as const;

/** A second witness. Listings are eventually consistent, and never show a DRAINING service that has no tasks. */
export const clusterCounts: Survey = {
  async find(look) {
    if (look.request.keepServices) return [];
    return (await wholeClusters(look)).flatMap(({ arn, counts }) => {
      const left = Object.entries(NOUNS).flatMap(([kind, noun]) => {
        const count = counts[kind as keyof typeof NOUNS];
        return count > 0 ? `${noun}: ${count}` : [];
      });
      if (left.length === 0) return [];
      const remedy = counts.drainingServices
        ? 'ECS does not list a DRAINING service. If one stays, put back its IAM role or policy, or ask AWS Support.'
        : "Clear the cluster's other blockers, then run again.";
      return wait({ resource: arn, reason: `The cluster still counts ${left.join(', ')}.`, remedy });
    });
  },
};
