import { randomBytes } from 'node:crypto';
import type { RunState } from '../../functions/engine/run-state';
import { blockerFrom } from '../../functions/engine/trouble';
import type { Report, RequestInput } from '../../functions/request';
import type { Listing } from './listing';

export interface Progress {
  /** The title of a Task state. */
  readonly step: string;
  /** Since the run started. */
  readonly seconds: number;
  /** What the step's last look left. */
  readonly pending?: RunState['progress'];
  /** How that look went. Absent when it has only just begun. */
  readonly look?: 'idle' | 'busy' | 'retrying';
  /** It is not finished, although another family's step comes next. */
  readonly givesWay?: boolean;
}

/** What the state that a step returned says of it. */
export function progressAfter(step: string, seconds: number, state: Partial<RunState>): Progress {
  if (state.next === 'switch') return { step, seconds, pending: state.progress, look: 'busy', givesWay: true };
  if (state.next !== 'wait') return { step, seconds, look: state.idle ? 'idle' : 'busy' };
  return { step, seconds, pending: state.progress, look: state.trouble?.length ? 'retrying' : 'busy' };
}

export function retrying(step: string, seconds: number, error: unknown): Progress {
  return { step, seconds, look: 'retrying', pending: { left: 1, example: blockerFrom(error, step) } };
}

/** Whoever is watching a run, and may stop watching. */
export interface Follower {
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface Cancellation {
  readonly report: Report;
  /** `tidy`: stopped, and the run record shows no delay still lowered. `too-late`: it had ended by itself. */
  readonly outcome: 'tidy' | 'untidy' | 'too-late';
}

/** Where the state machine runs: in the account, or in this process. */
export interface Runner {
  /** Where it runs, in the words that follow the account and the region on screen. */
  readonly place: string;
  /** The flags with which a later command finds this runner. */
  readonly flags: readonly string[];
  readonly listing: Listing;
  /** Gives `undefined` if the follower's signal fires first. Only `cancel` then ends the run properly. */
  run(runId: string, request: RequestInput, follower?: Follower): Promise<Report | undefined>;
  wait(runId: string, follower: Follower): Promise<Report | undefined>;
  cancel(runId: string): Promise<Cancellation>;
}

export function newRunId(purpose: string): string {
  const time = new Date().toISOString().replace(/[-:]|\..*/g, '');
  return `${purpose}-${time}-${randomBytes(3).toString('hex')}`;
}
