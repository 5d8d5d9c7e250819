import { DescribeTasksCommand, ListTasksCommand, type Task as SdkTask } from '@aws-sdk/client-ecs';
import {
  batchesOf,
  gather,
  ignoring,
  listAll,
  NotYetError,
  nameOf,
  present,
  type Tagged,
  tagsFrom,
} from '../../../aws';
import { uniqueBy } from '../../../collections';
import { type Reader, readOnce } from '../../../engine';
import { ECS } from '../apis';
import { serviceArnIn } from '../arns';
import { CLUSTER_GONE, checked } from './failures';
import { longHostArn } from './hosts';

export interface Task extends Tagged {
  readonly cluster: string;
  /** The long ARN of the service that started it. */
  readonly service?: string;
  /** A managed daemon started it. */
  readonly daemon: boolean;
  readonly group: string;
  readonly startedBy?: string;
  readonly status: string;
  /** Nobody has told it to stop. */
  readonly wanted: boolean;
  readonly finished: boolean;
  readonly createdAt: number;
  readonly stoppingAt?: number;
  readonly stoppedAt?: number;
  /** The long ARN of its container instance. */
  readonly host?: string;
  readonly provider?: string;
  readonly address?: string;
  readonly interfaces: string[];
}

/** Stopped tasks too: one that is still stopping is listed only among them. */
export const tasksIn = readOnce((reader: Reader, cluster: string) => listedTasks(reader, cluster, true));

/** Those that nobody has told to stop. */
export const wantedTasksIn = readOnce((reader: Reader, cluster: string) => listedTasks(reader, cluster, false));

async function listedTasks(reader: Reader, cluster: string, stoppedToo: boolean): Promise<Task[]> {
  const list = (desiredStatus: 'RUNNING' | 'STOPPED'): Promise<string[]> =>
    listAll(reader, ECS, new ListTasksCommand({ cluster, desiredStatus }), 'taskArns');
  // In this order, a task that is stopped between the two listings is still in one of them.
  const running = await ignoring(CLUSTER_GONE, list('RUNNING'));
  if (!running) return [];
  const stopped = stoppedToo ? await list('STOPPED') : [];
  const tasks = await tasksNamed(reader, cluster, uniqueBy([...running, ...stopped], nameOf));
  const described = new Set(tasks.map(({ arn }) => nameOf(arn)));
  const unseen = running.find((arn) => !described.has(nameOf(arn)));
  if (unseen) throw new NotYetError(`ECS lists ${unseen} but cannot describe it yet`);
  return tasks;
}

// By ARN or id. ECS forgets a task about an hour after it has stopped.
// https://docs.aws.amazon.com/goto/WebAPI/ecs-2014-11-13/DescribeTasks
export function tasksNamed({ aws }: Reader, cluster: string, names: readonly string[]): Promise<Task[]> {
  return gather(batchesOf(100, names), async (tasks) => {
    const describe = new DescribeTasksCommand({ cluster, tasks, include: ['TAGS'] });
    const answer = await ignoring(CLUSTER_GONE, aws.of(ECS).send(describe));
    return answer && checked(answer).tasks?.map((task) => taskFrom(cluster, task));
  });
}

/** Its containers may still be running. */
export function isAlive({ finished, status }: Task): boolean {
  return !finished && status !== 'DEPROVISIONING';
}

function taskFrom(cluster: string, task: SdkTask): Task {
  const { group = '', lastStatus = 'PENDING' } = task;
  const attached = (task.attachments ?? []).flatMap(({ details = [] }) => details);
  const details = (name: string): string[] => attached.flatMap((one) => (one.name === name && one.value) || []);
  return {
    arn: present(task.taskArn, 'taskArn'),
    tags: tagsFrom(task.tags),
    cluster,
    service: group.startsWith('service:') ? serviceArnIn(cluster, group.slice('service:'.length)) : undefined,
    daemon: group.startsWith('daemon:'),
    group,
    startedBy: task.startedBy,
    status: lastStatus,
    wanted: task.desiredStatus !== 'STOPPED' && !isFinal(lastStatus),
    finished: isFinal(lastStatus),
    createdAt: present(task.createdAt, 'createdAt').getTime(),
    stoppingAt: task.stoppingAt?.getTime(),
    stoppedAt: task.stoppedAt?.getTime(),
    host: task.containerInstanceArn && longHostArn(cluster, task.containerInstanceArn),
    provider: task.capacityProviderName,
    address: details('privateIPv4Address')[0],
    interfaces: details('networkInterfaceId'),
  };
}

function isFinal(status: string): boolean {
  return status === 'STOPPED' || status === 'DELETED';
}
