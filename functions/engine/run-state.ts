import type { CallLimits } from '../aws';
import type { Run } from '../record';
import type { Blocker, Outcome } from '../request';
import type { RequestSummary } from '../request/summary';

/** Where the state machine goes after a task. All but the last two and `wait` lead to `step`, and `switch` after a wait. */
export type Next = 'proceed' | 'wait' | 'switch' | 'drain' | 'restore' | 'verify' | 'signal';

/** What the last look left, for whoever follows the run. */
interface Progress {
  readonly left: number;
  readonly example?: Blocker;
}

/** What is asked about in place of a look, until it has cleared or time is up. */
export interface Watch {
  readonly probes: readonly { readonly probe: string; readonly within?: string; readonly keys: readonly string[] }[];
  /** The wait cannot end before this. */
  readonly notBefore: number;
  readonly until: number;
  /** After a slow look of Verify's: the places, in its list, of the surveys that found something. */
  readonly surveys?: readonly number[];
  /** What the step that handed it to Verify left. */
  readonly progress?: Progress;
}

/** A step that the run has yet to finish. */
export interface Turn {
  readonly step: string;
  /** One family's steps keep their order. */
  readonly family: string;
  /** It has looked, and can only wait. */
  readonly isIdle?: boolean;
  readonly progress?: Progress;
  readonly watch?: Watch;
}

/** The payload between states. It stays small whatever the size of the target: the scope is in the run record. */
export interface RunState {
  readonly run: Run;
  readonly next: Next;
  readonly turns?: readonly Turn[];
  /** The first of them, or none if it is Verify's turn. */
  readonly step: string;
  readonly waitSeconds: number;
  /** When the last look must start for the run to end by its deadline. */
  readonly lastLookAt: number;
  readonly looks: number;
  /** The sum of all waits so far. */
  readonly waitedSeconds: number;
  /** How often Verify has sent the run back. */
  readonly rounds: number;
  /** Looks in a row that met an error which waiting may not cure. */
  readonly strikes: number;
  /** Looks in a row that met any error. */
  readonly troubles?: number;
  readonly dryRun: boolean;
  readonly taskToken?: string;
  readonly requestedBy?: string;
  readonly request?: RequestSummary;
  readonly progress?: Progress;
  /** The step that gave this state found nothing to change or to wait for. */
  readonly idle?: boolean;
  /** Verify's. */
  readonly watch?: Watch;
  /** How long a look at a target of this size is worth not repeating. */
  readonly restSeconds?: number;
  /** The errors of the last look. */
  readonly trouble?: Blocker[];
  readonly outcome?: Outcome;
}

// A look writes 9 or 11 history events and the limit is 25,000. This leaves 3,000 for retries; 24 hours need about 1,650.
const MOST_LOOKS = 2000;

// The last look and the report get a tenth of the time, or this much.
const CLOSING_MS = 10_000;
// The first look gives up on silence in time to say so within ten seconds. A later one allows for a slow answer.
const SILENCE_MS = { first: 7000, later: 20_000 };
// With these, a run ends within five seconds of its deadline even if nothing answers.
const OVERRUN_MS = { look: 1000, signal: 2500 };

/** A run whose request was never read has a minute, which is for its report. */
export function firstState(run: Run, timeoutMinutes = 1): RunState {
  const allowed = timeoutMinutes * 60_000;
  const lastLookAt = run.startedAt + allowed - Math.min(CLOSING_MS, allowed / 10);
  return {
    run,
    next: 'proceed',
    step: '',
    waitSeconds: 0,
    waitedSeconds: 0,
    lastLookAt,
    looks: 0,
    rounds: 0,
    strikes: 0,
    dryRun: false,
  };
}

export function deadlineOf({ run, lastLookAt }: RunState): number {
  return lastLookAt + Math.min(CLOSING_MS, (lastLookAt - run.startedAt) / 9);
}

export function lookLimits(state: RunState): CallLimits {
  const silenceMs = SILENCE_MS[state.troubles ? 'later' : 'first'];
  return { silenceMs, until: deadlineOf(state) + OVERRUN_MS.look, unreachable: new Map() };
}

export function signalLimits(state: RunState): CallLimits {
  const until = deadlineOf(state) + OVERRUN_MS.signal;
  return { silenceMs: SILENCE_MS.first, until, mayFinish: true, unreachable: new Map() };
}

export function untroubled(state: RunState): RunState {
  return { ...state, strikes: 0, troubles: undefined, trouble: undefined };
}

export function isOutOfTime({ lastLookAt, looks }: RunState): boolean {
  return Date.now() >= lastLookAt || looks >= MOST_LOOKS;
}

export function goTo(state: RunState, next: Next): RunState {
  return { ...state, next, waitSeconds: 0 };
}

export function lookAgain(state: RunState, left: readonly Blocker[]): RunState {
  return waitOn({ ...state, progress: { left: left.length, example: left[0] } });
}

/**
 * About 4% of the time waited so far, so that polling adds little to a short wait and costs little in a long one.
 * While errors go on, each wait is half as long again as the last.
 */
export function waitOn(state: RunState): RunState {
  const paced = Math.min(60, Math.floor(Math.max(state.waitedSeconds * 0.04, 1.5 ** ((state.troubles ?? 0) - 1))));
  const waitSeconds = Math.max(1, Math.min(paced, Math.ceil((state.lastLookAt - Date.now()) / 1000)));
  return { ...state, next: 'wait', waitSeconds, waitedSeconds: state.waitedSeconds + waitSeconds };
}

export function endWith(state: RunState, outcome: Outcome): RunState {
  return { ...goTo(untroubled(state), 'signal'), progress: undefined, watch: undefined, turns: undefined, outcome };
}
