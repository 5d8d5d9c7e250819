import { eachOf, gather, isTransient } from '../../aws';
import { groupBy } from '../../collections';
import {
  isOwn,
  markReturned,
  type Notes,
  type OldValue,
  oldValuesOf,
  type Plan,
  sameValue,
  valueToReturn,
  visitsTo,
} from '../../record';
import { type Blocker, type Json, requestAnchors } from '../../request';
import type { Context } from '../context';
import { type Family, settingsIn } from '../family';
import type { Look } from '../findings';
import { newReader, type Reader } from '../reader';
import type { Setting } from '../setting';
import { blockerFrom } from '../trouble';

type TemporarySetting = Setting & Required<Pick<Setting, 'temporary'>>;

export interface Returns {
  /** Values that are not back, and that this run has to answer for. */
  readonly stuck: Blocker[];
  /** What the user should know, though it holds nothing up. */
  readonly warnings: Blocker[];
}

/**
 * Puts back the temporary values of a run's targets, whichever run changed them.
 * The run's own are looked at even if they are marked as returned, since it may have changed one again after that.
 */
export async function returnTemporaryValues(
  families: readonly Family[],
  context: Context,
  { run, request, scope }: Plan,
  { isReady = false } = {},
): Promise<Returns> {
  // A stack or a set of tags no longer leads to a target that an earlier run has deleted.
  const visits = await visitsTo(context.store, requestAnchors(request.targets));
  const runIds = visits.map((visit) => visit.run.id);
  const { values, lost, strays } = await oldValuesOf(context.store, 'temporary', scope.anchors, runIds);
  const due = values.filter((value) => value.returnedAt === undefined || (isOwn(value, run) && !value.isSpent));
  const settings = temporarySettingsIn(families);
  const going = settings.filter(({ temporary }) => !(isReady && temporary.outlastsReady));
  const results = await gather(going, (setting) => {
    const ofSetting = due.filter((value) => value.setting === setting.name);
    const byResource = groupBy(ofSetting, ({ resource }) => resource);
    return gather(byResource.values(), (same) => returnValue(context, setting, same));
  });
  const kinds = settings.map(({ temporary }) => `a ${temporary.noun}, which may still be ${temporary.changed}`);
  const held = `It held ${kinds.join(', or ')}.`;
  const unread = lost.map(({ resource, reason, remedy }) => ({ resource, reason: `${reason} ${held}`, remedy }));
  return {
    stuck: [...results.flatMap(({ stuck = [] }) => stuck), ...unread],
    warnings: [...results.flatMap(({ warnings = [] }) => warnings), ...strays],
  };
}

/** Puts back what the run no longer needs, so that its end need not wait for that. Signal sees to whatever fails here. */
export async function returnSpentValues(families: readonly Family[], look: Look, stopAt: number): Promise<void> {
  const { values } = await oldValuesOf(look.store, 'temporary', look.scope.anchors);
  await eachOf(temporarySettingsIn(families), async (setting) => {
    const spent = new Set(await setting.temporary.spent?.(look));
    const open = values
      .filter((value) => value.setting === setting.name && spent.has(value.resource) && value.returnedAt === undefined)
      .map((value): OldValue => (isOwn(value, look.run) ? { ...value, isSpent: true } : value));
    const byResource = groupBy(open, ({ resource }) => resource);
    await eachOf(byResource.values(), async (same) => Date.now() < stopAt && returnValue(look, setting, same));
  });
}

function temporarySettingsIn(families: readonly Family[]): TemporarySetting[] {
  return settingsIn(families).filter((setting): setting is TemporarySetting => Boolean(setting.temporary));
}

async function returnValue(context: Context, setting: TemporarySetting, values: Notes): Promise<Partial<Returns>> {
  const [{ resource, original }] = values;
  const { noun, changed, looksLikeAnotherRun } = setting.temporary;
  const [was, command] = [JSON.stringify(original), setting.temporary.command(resource, original)];
  const open = values.filter(({ returnedAt }) => returnedAt === undefined);
  try {
    const theirs = await writeBack(newReader(context), setting, values);
    // A run with another record would put back only what it found. So the value stays open.
    if (theirs !== undefined && open.some(({ ours }) => looksLikeAnotherRun?.(theirs, ours))) {
      const reason = `Its ${noun} is not back at ${was}: someone else has ${changed} it to ${theirs}.`;
      const remedy = `If that was a run with another record, let it end, then run: ${command}`;
      return { warnings: [{ resource, reason, remedy }] };
    }
  } catch (error) {
    const reason = `Its ${noun} could not be put back to ${was}. ${blockerFrom(error, resource).reason}`;
    return { stuck: [{ resource, reason, remedy: `Run restore, or: ${command}` }] };
  }
  try {
    await eachOf(open, (value) => markReturned(context.store, value));
    return {};
  } catch (error) {
    const { reason: why, remedy } = blockerFrom(error, resource);
    const reason = `Its ${noun} is no longer ${changed}, but the record does not say so. ${why}`;
    const unnoted = [{ resource, reason, remedy }];
    return isTransient(error) ? { stuck: unnoted } : { warnings: unnoted };
  }
}

/** Gives the value if it is someone else's, and so stays. */
async function writeBack(reader: Reader, setting: Setting, values: Notes): Promise<Json | undefined> {
  const [{ locator }] = values;
  const current = (await setting.read(reader, locator))?.value;
  const original = current === undefined ? undefined : valueToReturn(values, current);
  if (current === undefined || original === undefined) return current;
  const looksReturned = sameValue(original, current);
  if (looksReturned && values.every(({ returnedAt }) => returnedAt !== undefined)) return undefined;
  await setting.write(reader, locator, original).catch((error: unknown) => {
    // Whatever forbids this write also kept the value from being changed.
    if (!looksReturned || isTransient(error)) throw error;
  });
  return undefined;
}
