import {
  awsTime,
  changeSetting,
  doomedIds,
  type Finding,
  helpfully,
  type Look,
  leftBlocking,
  notYet,
  type Skip,
  skip,
  type Wait,
} from '../../engine';
import type { Change } from '../../request';
import { isDirectory } from './apis';
import type { Bucket } from './buckets';
import { bucketWrites, type Statement, statementsOf, writesUnder } from './policy';

// Access logs come about once an hour.
const RECENT_MS = 3_600_000;
// An assumption: AWS gives no figure for how long a bucket's new policy takes to apply.
const POLICY_LAG_MS = 10_000;

function shutting(name: string): Change {
  return { resource: name, action: 'shut-out-writers' };
}

export function shutAt({ history }: Look, name: string): number | undefined {
  return history.madeAt(shutting(name));
}

/** A directory bucket's policy decides only who gets a session, and a Deny of those would stop the deletes too. */
export async function shutOutWriters(look: Look, bucket: Bucket): Promise<Finding[]> {
  const { name } = bucket;
  if (isDirectory(name)) return [];
  return helpfully(look, { resource: name, loss: 'Writers were not shut out of it.' }, async () => {
    const from = writesUnder(await statementsOf(look, name));
    if (from === 'denied' || look.history.isSettling(shutting(name))) return [];
    const change = { ...shutting(name), from, to: 'denied' } as const;
    return [changeSetting(look, bucketWrites, { ...change, locator: name, owners: [name], touches: [bucket] })];
  });
}

function inForceAt(look: Look, name: string): number | undefined {
  const shut = shutAt(look, name);
  return shut && shut + POLICY_LAG_MS;
}

/** An empty listing proves nothing if it began before the Deny had taken effect. So this is asked first. */
export function denyTakingEffect(look: Look, name: string): Wait[] {
  const at = inForceAt(look, name) ?? 0;
  const reason = 'Writes have only just been denied, and one may still get through.';
  return Date.now() < at ? [notYet(name, reason, { cue: { at } })] : [];
}

export function signsOfWriters(look: Look, name: string, newestAt: number): Finding[] {
  const stopIt = 'Stop its writers, or delete it straight after this run.';
  if (isDirectory(name) && newestAt >= look.scope.requestedAt - RECENT_MS) {
    return [lasting(name, `It was written to within the last hour, and may fill again. ${stopIt}`, false)];
  }
  const gotPast = newestAt > awsTime(look, inForceAt(look, name) ?? Number.POSITIVE_INFINITY);
  const reason = `Objects kept arriving although writes were denied, so it will fill again. ${stopIt}`;
  return gotPast ? [lasting(name, reason, true)] : [];
}

/** Elastic Beanstalk's buckets have such a statement. */
export async function forbiddenDelete(look: Look, name: string): Promise<Finding[]> {
  if (doomedIds(look, 'bucketPolicies').has(name)) return [];
  const forbids = ({ Effect, Principal, Action = [], Condition }: Statement): boolean =>
    Effect === 'Deny' &&
    !Condition &&
    JSON.stringify(Principal ?? '').includes('"*"') &&
    [Action].flat().some((action) => /^s3:Delete(Bucket|\*)$/i.test(action));
  return helpfully(look, { resource: name, loss: 'Its policy was not read.' }, async () =>
    (await statementsOf(look, name)).some(forbids)
      ? [leftBlocking(name, 'Its policy denies s3:DeleteBucket. Remove that statement before the delete.')]
      : [],
  );
}

/** It stays in the report after the objects that showed it have gone. */
function lasting(name: string, reason: string, blocks: boolean): Skip {
  return { ...skip(name, reason, { blocks }), forgoes: `${name} ${reason}` };
}
