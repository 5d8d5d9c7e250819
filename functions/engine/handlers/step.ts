import { isStopped, saveForgone, saveLearnt } from '../../record';
import { outcomeOf } from '../../request';
import { applyInTurn } from '../apply';
import { type ChainedStep, RESTORE_ID } from '../chain';
import { type Context, limited } from '../context';
import type { Catalog } from '../family';
import { type Act, type Finding, type Look, ofKind } from '../findings';
import { refusalsFor } from '../guards/touched';
import { beginLook, blockersIn, dueActs, stoppedOutcome } from '../look';
import { returnSpentValues, returnTemporaryValues } from '../restore/temporary';
import { endWith, goTo, isOutOfTime, lookAgain, type RunState, signalLimits, untroubled, waitOn } from '../run-state';
import { afterFailures } from '../trouble';
import { afterTurn, giveWay, turnOf } from '../turns';
import { handOver, stillWaiting, watchOf } from '../watch';

// A step stops writing after this long and is called again, so that it never acts on a look that has grown old.
const WRITING_SECONDS = 60;

/** Looks once, acts once and says what is left. */
export async function runStep(
  catalog: Catalog,
  step: ChainedStep,
  context: Context,
  previous: RunState,
): Promise<RunState> {
  const state = { ...previous, looks: previous.looks + 1, idle: undefined };
  if (isOutOfTime(state)) return goTo(state, 'verify');
  const turn = turnOf(state, step.id);
  const watch = await stillWaiting(step.families, context, state, turn?.watch);
  if (watch) return giveWay(waitOn({ ...state, progress: turn?.progress }), step.id, { watch, isIdle: true });
  const next = await beginLook(catalog, context, state)
    .then((look) => (look ? work(step, look, state) : endWith(state, stoppedOutcome(state))))
    .catch((error: unknown) => afterFailures(state, [{ error, resource: step.title }]));
  return next.next === 'wait' && isOutOfTime(next) ? goTo(next, 'verify') : next;
}

/** Whatever answered a stop may have put temporary values back before this step changed one. */
async function tidyIfStopped({ families }: ChainedStep, look: Look, state: RunState, acts: Act[]): Promise<void> {
  if (!acts.some(({ oldValues }) => oldValues?.some(({ shelf }) => shelf === 'temporary'))) return;
  const context = limited(look, signalLimits(state));
  if (await isStopped(context.store, look.run.id)) await returnTemporaryValues(families, context, look);
}

function stopTime({ lastLookAt }: RunState): number {
  return Math.min(Date.now() + WRITING_SECONDS * 1000, lastLookAt);
}

async function work(step: ChainedStep, look: Look, state: RunState): Promise<RunState> {
  if (step.id === RESTORE_ID && look.request.action === 'drain') {
    await Promise.allSettled([returnSpentValues(step.families, look, stopTime(state))]);
    return { ...afterTurn(untroubled(state), step.id), idle: true };
  }
  const found = await Promise.all(step.surveys.map((survey) => survey.find(look)));
  const findings = found.flat();
  const touched = ofKind('act', findings).flatMap(({ touches }) => touches);
  const refusals = [...ofKind('refuse', findings), ...(await refusalsFor(step.families, look, touched))];
  if (refusals.length > 0) return endWith(state, outcomeOf('blocked', { blockers: blockersIn(look, refusals) }));

  await saveForgone(look.store, look.run.id, ofKind('skip', findings));
  const turns = found.map((ofSurvey) => dueActs(look, ofSurvey));
  const { failures, untried } = await applyInTurn(look, turns, stopTime(state)).finally(() =>
    tidyIfStopped(step, look, state, turns.flat()),
  );
  if (failures.length > 0) return afterFailures(state, failures, blockersIn(look, untried));
  if (untried.length > 0) {
    const again = { ...lookAgain(untroubled(state), blockersIn(look, untried)), waitSeconds: 1 };
    // Nothing is emptied while there is still something to stop.
    return ['start', 'stop'].includes(step.phase) ? again : giveWay(again, step.id, {});
  }
  const learnt = await step.learn?.(look);
  if (learnt) await saveLearnt(look.store, look.run.id, learnt);
  const calm = { ...untroubled(state), progress: undefined };
  const holding = findings.filter(holdsStep);
  if (holding.length > 0) {
    return giveWay(lookAgain(calm, blockersIn(look, holding)), step.id, {
      watch: watchOf(calm, holding),
      isIdle: true,
    });
  }
  const hasWaited = state.next === 'wait' || turnOf(state, step.id)?.progress;
  const idle = (!hasWaited && turns.flat().length === 0) || undefined;
  return { ...afterTurn(calm, step.id), watch: handOver(state, ofKind('wait', findings)), idle };
}

function holdsStep(finding: Finding): boolean {
  if (finding.kind === 'act') return finding.heldBy?.holdsStep ?? false;
  return finding.kind === 'wait' && finding.holdsStep;
}
