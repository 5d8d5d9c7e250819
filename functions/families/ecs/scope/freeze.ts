import { arnsOf, nameOf } from '../../../aws';
import { unique } from '../../../collections';
import type { Act, Look, Reader } from '../../../engine';
import type { Scope } from '../../../record';
import { linkScalingGroups } from '../hosts/links';
import { allClusters, providersNamed, usesAny } from '../inventory';
import { launchersIn } from '../launchers/known';
import { ruleState } from '../launchers/rules';
import { scheduleState } from '../launchers/schedules';
import { linkTargetGroups } from '../target-groups/links';
import { idsByCluster, linkSource } from './links';
import { doomedTasks } from './work';

export async function linkEcs(look: Look): Promise<Partial<Scope>> {
  const source = await linkSource(look);
  const { targets, knownServices, knownTasks } = source;
  const [balancing, scaling, providerClusters] = await Promise.all([
    look.request.leftoversOnly ? { links: [], skipped: [] } : linkTargetGroups(look, source),
    linkScalingGroups(look, source),
    clustersWith(look, targets.providers.map(nameOf)),
  ]);
  const skipped = [...balancing.skipped, ...scaling.skipped];
  return { knownServices, knownTasks, targetGroups: balancing.links, groups: scaling.links, providerClusters, skipped };
}

export async function foundWork(look: Look, acts: readonly Act[]): Promise<Partial<Scope>> {
  return { knownTasks: await unfinishedTasks(look), launchers: launchersIn(acts, [ruleState, scheduleState]) };
}

// Two calls' worth, since noting it takes one.
const WORTH_NOTING = 200;

/** A task that has finished stays so. */
export async function tasksStillOpen(look: Look): Promise<Partial<Scope> | undefined> {
  const finished = (await doomedTasks(look)).filter((task) => task.finished);
  return finished.length >= WORTH_NOTING ? { openTasks: await unfinishedTasks(look) } : undefined;
}

async function unfinishedTasks(look: Look): Promise<Scope['knownTasks']> {
  const tasks = (await doomedTasks(look)).filter(({ finished }) => !finished);
  return idsByCluster(tasks.map(({ cluster, arn }) => ({ cluster, id: nameOf(arn) })));
}

async function clustersWith(reader: Reader, providerNames: string[]): Promise<string[]> {
  if (providerNames.length === 0) return [];
  const [clusters, providers] = await Promise.all([allClusters(reader), providersNamed(reader, providerNames)]);
  // A provider that has just been dropped from a cluster's list stays associated until the update ends.
  const attached = clusters.filter((cluster) => cluster.updating || usesAny(cluster, providerNames));
  return unique([...arnsOf(attached), ...providers.flatMap(({ managedIn }) => managedIn ?? [])]);
}
