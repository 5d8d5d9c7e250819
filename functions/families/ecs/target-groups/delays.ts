import {
  DescribeTagsCommand,
  DescribeTargetGroupAttributesCommand,
  ModifyTargetGroupAttributesCommand,
} from '@aws-sdk/client-elastic-load-balancing-v2';
import { arnsOf, gather, ignoring, present, type Tagged, tagsFrom, writesOn } from '../../../aws';
import {
  changeSetting,
  helpfully,
  type Look,
  type Reader,
  readOnce,
  readOnceInBatches,
  type Setting,
  type Survey,
} from '../../../engine';
import { commandLine } from '../../../text';
import { LOAD_BALANCING } from '../apis';
import { isAlive } from '../inventory';
import { doomedTasks, isKeptRunning, isSpared, type Link, namedServices } from '../scope';

const ATTRIBUTE = 'deregistration_delay.timeout_seconds';
const ACTION = 'lower-deregistration-delay';

export const deregistrationDelay: Setting<string, number> = {
  reads: ['elasticloadbalancing:DescribeTargetGroupAttributes'],
  writes: writesOn('targetgroup/*', 'elasticloadbalancing:ModifyTargetGroupAttributes'),
  name: 'deregistration-delay',
  temporary: {
    noun: 'deregistration delay',
    changed: 'lowered',
    command: (arn, seconds) =>
      commandLine`aws elbv2 modify-target-group-attributes --target-group-arn ${arn} --attributes Key=${ATTRIBUTE},Value=${String(seconds)}`,
    spent: deregisteredGroups,
    looksLikeAnotherRun: (theirs, ours) => theirs < ours,
  },
  // No guard stands between a temporary value and its way back, so nothing is said to be touched.
  async read({ aws }, TargetGroupArn) {
    const describe = aws.of(LOAD_BALANCING).send(new DescribeTargetGroupAttributesCommand({ TargetGroupArn }));
    const { Attributes = [] } = (await ignoring(/^TargetGroupNotFound/, describe)) ?? {};
    const seconds = Attributes.find(({ Key }) => Key === ATTRIBUTE);
    return seconds && { value: Number(seconds.Value), touches: [] };
  },
  write({ aws }, TargetGroupArn, seconds) {
    const Attributes = [{ Key: ATTRIBUTE, Value: String(seconds) }];
    return aws.of(LOAD_BALANCING).send(new ModifyTargetGroupAttributesCommand({ TargetGroupArn, Attributes }));
  },
};

export const delayOf = readOnce(
  async (reader: Reader, arn: string) => (await deregistrationDelay.read(reader, arn))?.value ?? 0,
);

// ECS waits out the whole delay before it signals a task: https://github.com/aws/containers-roadmap/issues/2171
// We assume that it does so even with no connection open.
export const deregistrationDelays: Survey = {
  reads: ['elasticloadbalancing:DescribeTargetGroupAttributes', 'elasticloadbalancing:DescribeTags'],
  writes: deregistrationDelay.writes,
  async find(look) {
    const links = await targetGroupsInUse(look);
    const to = look.request.connectionDrainSeconds;
    const loss = 'Its deregistration delay could not be lowered, so its tasks stop only once that is over.';
    const tooLong: string[] = [];
    const losses = await gather(links, ({ arn }) =>
      helpfully(look, { resource: arn, loss }, async () => {
        if ((await delayOf(look, arn)) > to) tooLong.push(arn);
        return [];
      }),
    );
    const toLower = links.filter(({ arn }) => tooLong.includes(arn));
    const lowerings = await gather(toLower, ({ arn, owners }) =>
      helpfully(look, { resource: arn, loss }, async () => {
        const tagged = (await taggedTargetGroups(look, tooLong)).find((group) => group.arn === arn);
        const from = await delayOf(look, arn);
        const change = { resource: arn, action: ACTION, within: owners[1], from, to } as const;
        const touches = [present(tagged, `tags of ${arn}`)];
        return [changeSetting(look, deregistrationDelay, { ...change, locator: arn, owners, touches })];
      }),
    );
    return [...losses, ...lowerings];
  },
};

async function targetGroupsInUse(look: Look): Promise<Link[]> {
  const links = look.scope.targetGroups.filter(({ arn }) => !look.history.made({ resource: arn, action: ACTION }));
  if (links.length === 0) return [];
  const services = await namedServices(look);
  const staying = new Set(arnsOf(services.filter((one) => isSpared(look, one) || isKeptRunning(look, one))));
  const ours = links.filter(({ owners }) => !owners.some((owner) => staying.has(owner)));
  const busy = new Set(services.filter(({ hasTasks }) => hasTasks).map(({ arn }) => arn));
  const inUse = ({ owners }: Link): boolean => owners.some((owner) => busy.has(owner));
  if (ours.every(inUse)) return ours;
  // A service does not count the tasks that are stopping, nor those that have outlived it.
  for (const task of await doomedTasks(look)) if (task.service && isAlive(task)) busy.add(task.service);
  return ours.filter(inUse);
}

const DEREGISTERED = ['STOPPING', 'DEPROVISIONING', 'STOPPED', 'DELETED'];

/** Those whose services the run has deleted, and whose tasks have all left them. */
async function deregisteredGroups(look: Look): Promise<string[]> {
  const { history, scope } = look;
  const behind = (await doomedTasks(look)).filter(({ status }) => !DEREGISTERED.includes(status));
  const busy = new Set(behind.map(({ service }) => service));
  const isOver = (owner: string): boolean =>
    !owner.includes(':service/') || (history.made({ resource: owner, action: 'delete-service' }) && !busy.has(owner));
  return arnsOf(
    scope.targetGroups.filter(
      ({ arn, owners }) => history.made({ resource: arn, action: ACTION }) && owners.every(isOver),
    ),
  );
}

const taggedTargetGroups = readOnceInBatches(20, async ({ aws }, ResourceArns): Promise<Tagged[]> => {
  const { TagDescriptions = [] } = await aws.of(LOAD_BALANCING).send(new DescribeTagsCommand({ ResourceArns }));
  return TagDescriptions.map((one) => ({ arn: present(one.ResourceArn, 'ResourceArn'), tags: tagsFrom(one.Tags) }));
});
