import {
  GetScheduleCommand,
  type GetScheduleOutput,
  ListSchedulesCommand,
  ListTagsForResourceCommand,
  type ScheduleState,
  UpdateScheduleCommand,
} from '@aws-sdk/client-scheduler';
import {
  arnIn,
  gather,
  ignoring,
  keyUsesThrough,
  listAll,
  nameOf,
  parseArn,
  present,
  type Tagged,
  tagsFrom,
  writesOn,
} from '../../../aws';
import {
  changeSetting,
  type Finding,
  helpfully,
  type Look,
  type Reader,
  readOnce,
  type Setting,
  type Survey,
} from '../../../engine';
import { SCHEDULER } from '../apis';
import { serviceArnIn } from '../arns';
import { doomedTest, isWhole } from '../scope';
import { knownLaunchers } from './known';

type ScheduleName = Readonly<{ GroupName: string; Name: string }>;

const UNIVERSAL_TARGET = /:aws-sdk:ecs:(runTask|startTask|updateService)$/;
// The SDK's 50 sockets. Scheduler allows 1,000 such reads a second in its larger regions, and 250 in the others.
// https://docs.aws.amazon.com/scheduler/latest/UserGuide/scheduler-quotas.html
const OPENED_AT_ONCE = 50;

const access = {
  reads: [
    ...['scheduler:ListSchedules', 'scheduler:GetSchedule', 'scheduler:ListTagsForResource'],
    // Scheduler decrypts an encrypted schedule's input as the caller, and encrypts it again in an update.
    ...keyUsesThrough('scheduler', 'kms:Decrypt'),
  ],
  writes: [
    ...keyUsesThrough('scheduler', 'kms:DescribeKey', 'kms:GenerateDataKey'),
    ...writesOn('schedule/*', 'scheduler:UpdateSchedule'),
    // Scheduler has no call to disable a schedule, and an update passes it the schedule's role again.
    {
      action: 'iam:PassRole',
      resource: 'arn:{partition}:iam::{account}:role/*',
      condition: { StringEquals: { 'iam:PassedToService': 'scheduler.amazonaws.com' } },
    },
  ],
};

export const scheduleState: Setting<ScheduleName, ScheduleState> = {
  ...access,
  name: 'schedule-state',
  async read(reader, name) {
    const schedule = await get(reader, name);
    if (!schedule || isSpent(schedule)) return undefined;
    const createdAt = schedule.CreationDate?.getTime();
    return { value: present(schedule.State, 'State'), touches: await touchesOf(reader, schedule), createdAt };
  },
  // An update resets every field that it leaves out.
  // https://docs.aws.amazon.com/scheduler/latest/APIReference/API_UpdateSchedule.html
  async write(reader, name, State) {
    const schedule = await get(reader, name);
    if (!schedule) return undefined;
    const { Target, FlexibleTimeWindow, ScheduleExpression } = schedule;
    const input = { ...schedule, ...name, Target, FlexibleTimeWindow, ScheduleExpression, State };
    const update = (StartDate?: Date): Promise<unknown> =>
      reader.aws.of(SCHEDULER).send(new UpdateScheduleCommand({ ...input, StartDate }));
    // Scheduler can refuse a start date that has passed, even the schedule's own.
    return (await ignoring(/^Validation.*StartDate/, update(schedule.StartDate))) ?? update();
  },
};

export const schedules: Survey = {
  ...access,
  scansAccount: true,
  async find(look) {
    const { clusters, services } = look.scope.targets;
    if (look.request.leftoversOnly || clusters.length + services.length === 0) return [];
    const loss = 'Schedules could not be looked for, so one may still start tasks.';
    return helpfully(look, { resource: 'EventBridge Scheduler', loss }, () => findings(look));
  },
};

async function findings(look: Look): Promise<Finding[]> {
  const loss = 'The schedule could not be read or disabled, so it may still start tasks.';
  return gather(
    knownLaunchers(look, scheduleState) ?? (await suspects(look)),
    (name) => {
      const resource = arnIn(look.home, 'scheduler', `schedule/${name.GroupName}/${name.Name}`);
      return helpfully(look, { resource, loss }, () => findingsFor(look, name));
    },
    OPENED_AT_ONCE,
  );
}

async function suspects(look: Look): Promise<ScheduleName[]> {
  const list = new ListSchedulesCommand({ State: 'ENABLED', MaxResults: 100 });
  return (await listAll(look, SCHEDULER, list, 'Schedules'))
    .filter(({ Target: { Arn = '' } = {} }) => isWhole(look, Arn) || UNIVERSAL_TARGET.test(Arn))
    .map(({ GroupName = 'default', Name = '' }) => ({ GroupName, Name }));
}

async function findingsFor(look: Look, name: ScheduleName): Promise<Finding[]> {
  const schedule = await get(look, name);
  if (schedule?.State !== 'ENABLED' || isSpent(schedule)) return [];
  const { cluster, service } = destinationOf(look, schedule);
  if (!(await doomedTest(look))(cluster, service)) return [];
  const [resource, within] = [present(schedule.Arn, 'Arn'), service ?? cluster];
  const change = { resource, action: 'disable-schedule', within, from: 'ENABLED', to: 'DISABLED' } as const;
  const [owners, touches] = [[cluster, service ?? []].flat(), await touchesOf(look, schedule)];
  return [changeSetting(look, scheduleState, { ...change, locator: name, owners, touches })];
}

function get({ aws }: Reader, name: ScheduleName): Promise<GetScheduleOutput | undefined> {
  return ignoring(/^ResourceNotFound/, aws.of(SCHEDULER).send(new GetScheduleCommand(name)));
}

/** A universal target names its cluster only in its input. */
function destinationOf({ home }: Reader, { Target }: GetScheduleOutput): { cluster: string; service?: string } {
  const { Arn = '', Input = '{}' } = Target ?? {};
  if (!UNIVERSAL_TARGET.test(Arn)) return { cluster: Arn };
  // Not parsed: Scheduler's own placeholders, such as <aws.scheduler.attempt-number>, need not be valid JSON.
  const field = (name: string): string | undefined => new RegExp(`"${name}"\\s*:\\s*"([^"]+)"`).exec(Input)?.[1];
  const named = field('Cluster') ?? 'default';
  const cluster = parseArn(named) ? named : arnIn(home, 'ecs', `cluster/${named}`);
  const service = field('Service');
  return { cluster, service: service && serviceArnIn(cluster, nameOf(service)) };
}

/** It will never fire again, and Scheduler may refuse to update it. */
function isSpent({ ScheduleExpression = '', ScheduleExpressionTimezone = 'UTC', EndDate }: GetScheduleOutput): boolean {
  const once = /^at\((.+)\)$/.exec(ScheduleExpression)?.[1];
  if (!once) return EndDate !== undefined && EndDate.getTime() < Date.now();
  // Swedish writes times in ISO order.
  return once.replace('T', ' ') < new Date().toLocaleString('sv-SE', { timeZone: ScheduleExpressionTimezone });
}

/** A schedule has no tags, and IAM takes its group's for its own. */
async function touchesOf(reader: Reader, { Arn, GroupName = 'default' }: GetScheduleOutput): Promise<Tagged[]> {
  return [{ arn: present(Arn, 'Arn'), tags: {} }, await taggedScheduleGroup(reader, GroupName)];
}

const taggedScheduleGroup = readOnce(async ({ aws, home }: Reader, name: string): Promise<Tagged> => {
  const arn = arnIn(home, 'scheduler', `schedule-group/${name}`);
  const { Tags } = await aws.of(SCHEDULER).send(new ListTagsForResourceCommand({ ResourceArn: arn }));
  return { arn, tags: tagsFrom(Tags) };
});
