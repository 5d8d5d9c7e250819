import { type Blocker, outcomeOf } from '../../request';
import { surveysOf } from '../chain';
import type { Context } from '../context';
import { type Catalog, familiesIn } from '../family';
import { type Act, type Finding, type Look, ofKind, type Survey, wait } from '../findings';
import { refusalsAtEnd } from '../guards/touched';
import {
  beginLook,
  blockersIn,
  dueActs,
  type Found,
  findingsIn,
  skippedIn,
  stoppedOutcome,
  strictRefusals,
} from '../look';
import { endWith, isOutOfTime, lookAgain, type RunState, untroubled, type Watch, waitOn } from '../run-state';
import { afterFailures, blockerFrom } from '../trouble';
import { goOn, turnsFor, untilDue } from '../turns';
import { stillWaiting, watchOf } from '../watch';

const MOST_ROUNDS = 5;
// Listing ten thousand things takes six seconds, and says nothing of the few that are being waited for.
const SLOW_LOOK_MS = 2000;

/** Looks at everything again, and writes nothing. Only this can say `ready`. */
export async function verify(catalog: Catalog, context: Context, { watch, ...previous }: RunState): Promise<RunState> {
  const state = { ...previous, looks: previous.looks + 1, idle: undefined };
  const rest = await stillWaiting(catalog.families, context, state, watch);
  if (rest) return untilDue({ ...waitOn(state), watch: rest, progress: rest.progress ?? state.progress }, rest);
  try {
    const begun = await beginLook(catalog, context, state);
    if (!begun) return endWith(state, stoppedOutcome(state));
    return await lookInStages(catalog, { ...begun, isThorough: true, needsEveryAct: false }, state, watch);
  } catch (error) {
    const next = afterFailures(state, [{ error, resource: 'Verify' }]);
    if (!next.trouble || !isOutOfTime(state)) return next;
    const lastSeen = state.trouble ? [] : [state.progress?.example ?? []].flat();
    return endWith(state, outcomeOf('blocked', { blockers: [...next.trouble, ...lastSeen] }));
  }
}

/**
 * Stops at the first stage that can only say "wait": what a slow look last found, then the target, then the scans of the
 * account. Every other verdict has all of them behind it.
 */
async function lookInStages(catalog: Catalog, look: Look, state: RunState, watch?: Watch): Promise<RunState> {
  const startedAt = Date.now();
  const isLast = isOutOfTime(state);
  const lastSeen = state.progress?.example && !state.trouble ? [wait(state.progress.example)] : [];
  // With no next look, a survey that fails must not hide what the others have found.
  const failed = (error: unknown): Promise<never> | Finding[] =>
    isLast ? [wait(blockerFrom(error, 'Verify')), ...lastSeen] : Promise.reject(error);
  const all = surveysOf(catalog, look);
  const answers = new Map<Survey, Promise<Finding[]>>();
  const find = async (surveys: readonly Survey[]): Promise<Found> => {
    for (const survey of surveys) if (!answers.has(survey)) answers.set(survey, survey.find(look).catch(failed));
    return new Map(await Promise.all(surveys.map(async (one) => [one, (await answers.get(one)) ?? []] as const)));
  };
  const watched = watch && startedAt < watch.until ? all.filter((_one, place) => watch.surveys?.includes(place)) : [];
  for (const stage of isLast ? [] : [watched, all.filter(({ scansAccount }) => !scansAccount)]) {
    const found = await find(stage);
    const findings = findingsIn(found);
    const left = findings.filter(({ kind }) => kind !== 'skip');
    const isRefused = ofKind('refuse', left).length + strictRefusals(look, skippedIn(look, findings)).length > 0;
    if (left.length === 0 || isRefused || dueActs(look, left).length > 0) continue;
    const next = waitFor(look, state, left);
    if (!next.watch || (stage !== watched && Date.now() - startedAt < SLOW_LOOK_MS)) return next;
    const isOpen = (survey: Survey): boolean => findingsIn(found, [survey]).some(({ kind }) => kind !== 'skip');
    const surveys = all.flatMap((survey, place) => (isOpen(survey) ? place : []));
    const until = stage === watched && watch ? watch.until : next.watch.until;
    return { ...next, watch: { ...next.watch, surveys, until } };
  }
  return judge(catalog, look, state, await find(all));
}

function waitFor(look: Look, state: RunState, left: readonly Finding[]): RunState {
  const watch = watchOf(state, left);
  return untilDue({ ...lookAgain(untroubled(state), blockersLeft(look, left)), watch }, watch);
}

function blockersLeft(look: Look, findings: readonly Finding[]): Blocker[] {
  return mostTellingFirst(blockersIn(look, [...ofKind('wait', findings), ...ofKind('act', findings)]));
}

async function judge(catalog: Catalog, look: Look, state: RunState, found: Found): Promise<RunState> {
  const findings = findingsIn(found);
  const { action } = look.request;
  const skipped = skippedIn(look, findings);
  const blocked = (blockers: Blocker[]): RunState => endWith(state, outcomeOf('blocked', { blockers, skipped }));
  const refusals = [...ofKind('refuse', findings), ...strictRefusals(look, skipped)];
  if (refusals.length > 0) return blocked(blockersIn(look, refusals));

  const left = blockersLeft(look, findings);
  if (left.length === 0) {
    const late = action === 'drain' ? await refusalsAtEnd(familiesIn(catalog, look.scope), look) : [];
    if (late.length > 0) return blocked(blockersIn(look, late));
    return endWith(state, outcomeOf(action === 'restore' ? 'restored' : 'ready', { skipped }));
  }
  if (isOutOfTime(state)) return blocked([...(state.trouble ?? []), ...left]);

  const due = dueActs(look, findings);
  if (due.length === 0) return waitFor(look, state, findings);
  if (state.rounds >= MOST_ROUNDS) return blocked([...due.flatMap(keepsReturning), ...left]);
  const again = { ...untroubled(state), rounds: state.rounds + 1, progress: undefined };
  return goOn(again, action === 'restore' ? 'restore' : 'drain', turnsFor(catalog, look, found));
}

function keepsReturning({ changes }: Act): Blocker[] {
  return changes.slice(0, 1).map(({ resource, action }) => ({
    resource,
    reason: `After ${MOST_ROUNDS} more rounds there is still something to do (${action}), so something is undoing the drain.`,
    remedy: 'Find it in CloudTrail and stop it, then run again.',
  }));
}

/** A report may have to cut the list, and one rare remedy says more than a thousand that are alike. */
function mostTellingFirst(blockers: Blocker[]): Blocker[] {
  const counts = new Map<string, number>();
  for (const { remedy } of blockers) counts.set(remedy, (counts.get(remedy) ?? 0) + 1);
  return blockers.toSorted((left, right) => (counts.get(left.remedy) ?? 0) - (counts.get(right.remedy) ?? 0));
}
