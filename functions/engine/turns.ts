import { drainSteps, RESTORE_ID } from './chain';
import { type Catalog, type Family, familiesIn, settingsIn } from './family';
import { type Act, type Look, ofKind } from './findings';
import { type Found, findingsIn } from './look';
import { goTo, type Next, type RunState, type Turn, type Watch } from './run-state';

// Signal puts fewer temporary values back in a moment.
const WORTH_A_TURN = 10;

/** The steps that have something to do. One that only waits has, if its family has something to write. */
export function turnsFor(catalog: Catalog, { request: { action }, scope }: Look, found: Found): Turn[] {
  if (action !== 'drain') return action === 'restore' ? [{ step: RESTORE_ID, family: '' }] : [];
  const families = familiesIn(catalog, scope);
  const actsOf = ({ steps }: Family): Act[] =>
    steps.flatMap(({ surveys }) => ofKind('act', findingsIn(found, surveys)));
  const busy = drainSteps(families).filter(({ surveys, families: own }) =>
    surveys.some(({ writes }) => writes)
      ? findingsIn(found, surveys).some(({ kind }) => kind !== 'skip')
      : own.flatMap(actsOf).length > 0,
  );
  const returning = families.find((family) => {
    const early = settingsIn([family]).flatMap(({ name, temporary }) => (temporary?.spent ? name : []));
    const values = actsOf(family).flatMap(({ oldValues = [] }) => oldValues);
    return values.filter(({ setting }) => early.includes(setting)).length >= WORTH_A_TURN;
  });
  // Work that follows from another family's keeps its place among that family's steps.
  const queueOf = ({ contract: { name, needs = [] }, isLinked }: Family): string =>
    (isLinked?.(scope) && needs[0]) || name;
  return [
    ...busy.map(({ id, families: [family] }) => ({ step: id, family: family ? queueOf(family) : '' })),
    ...(returning ? [{ step: RESTORE_ID, family: queueOf(returning) }] : []),
  ];
}

/** To the first of these turns, or to Verify if there is none. */
export function goOn(state: RunState, next: Next, turns: readonly Turn[]): RunState {
  return { ...goTo(state, next), turns, step: turns[0]?.step ?? '' };
}

export function afterTurn(state: RunState, step: string): RunState {
  const left = (state.turns ?? []).filter((turn) => turn.step !== step);
  return goOn(state, 'proceed', left);
}

export function turnOf({ turns }: RunState, step: string): Turn | undefined {
  return turns?.find((turn) => turn.step === step);
}

/**
 * Sends a step that is not finished, and its family's later steps, to the back, so that families overlap. The run
 * sleeps only when all of them wait, and for a second between two portions of one step's work.
 */
export function giveWay(state: RunState, step: string, { watch, isIdle }: Pick<Turn, 'watch' | 'isIdle'>): RunState {
  const turns = (state.turns ?? []).map((turn) =>
    turn.step === step ? { ...turn, watch, isIdle, progress: state.progress } : turn,
  );
  const [own] = turns;
  const others = turns.filter(({ family }) => family !== own?.family);
  // An execution that began before an upgrade has a definition that calls the steps in an order of its own.
  if (own?.step !== step || others.length === 0) return untilDue({ ...state, turns }, watch);
  const queue = [...others, ...turns.filter(({ family }) => family === own.family)];
  const firsts = queue.filter((turn) => turn === queue.find(({ family }) => family === turn.family));
  // Each family is then asked as often as it would be alone, unless the run's history has to last for hours.
  const shared = state.waitSeconds >= 60 ? state.waitSeconds : Math.ceil(state.waitSeconds / firsts.length);
  const hasMoreToWrite = Boolean(queue[0]?.progress && !queue[0].isIdle);
  const waitSeconds = firsts.every((turn) => turn.isIdle) ? shared : Number(hasMoreToWrite);
  const waitedSeconds = state.waitedSeconds - state.waitSeconds + waitSeconds;
  return { ...goOn(state, 'switch', queue), waitSeconds, waitedSeconds };
}

/** Sleeps through a wait whose end is known. */
export function untilDue(state: RunState, watch?: Watch): RunState {
  const seconds = Math.ceil((Math.min(watch?.notBefore ?? 0, state.lastLookAt) - Date.now()) / 1000);
  if (seconds <= 0) return state;
  return { ...state, waitSeconds: seconds, waitedSeconds: state.waitedSeconds - state.waitSeconds + seconds };
}
