import { Account } from '../simulator/account';
import type { Durations, Profile } from '../simulator/core/settings';
import { deployedAccount } from '../test/support/deployment';
import { synthesize, WITH_ALL_FAMILIES } from '../test/support/synthesize';
import { BASELINE_NAMES, type Baseline, type BaselineName, runBaseline } from './baselines';
import { type Drain, drain } from './drain';
import { floorSeconds } from './floor';
import { drainPreview, PREVIEW, PREVIEW_DURATIONS, previewFloorSeconds } from './preview';
import { DELAY_SECONDS, seedWorkload, WORKLOADS, workloadNamed } from './workloads';

export const NAMES = [...WORKLOADS.map(({ name }) => name), PREVIEW];

export interface Timing extends Drain {
  readonly workload: string;
  readonly floorSeconds: number;
}

export interface Result extends Timing {
  /** There is no model of another tool for `preview`. */
  readonly baselines: Readonly<Partial<Record<BaselineName, Baseline>>>;
}

/** `pace` multiplies every duration, those of a call and a cold start too. */
export async function time(name: string, profile: Profile, pace = 1): Promise<Timing> {
  const scaled = Object.entries(new Account().durations).map(([key, seconds]) => [key, seconds * pace]);
  const durations = Object.fromEntries(scaled) as Durations;
  if (name === PREVIEW) {
    const options = { profile, durations: { ...durations, ...PREVIEW_DURATIONS } };
    const account = await deployedAccount(options, await synthesize(WITH_ALL_FAMILIES));
    return { workload: name, ...(await drainPreview(account)), floorSeconds: previewFloorSeconds(account) };
  }
  const workload = workloadNamed(name);
  const account = await deployedAccount({ profile, durations }, await synthesize());
  const drained = await drain(account, seedWorkload(account, workload, DELAY_SECONDS * pace));
  return { workload: name, ...drained, floorSeconds: floorSeconds(workload, account) };
}

/** One after another, since a running clock takes over the process's timers. */
export async function measure(names: readonly string[], profile: Profile): Promise<Result[]> {
  const results: Result[] = [];
  for (const name of names) {
    const timing = await time(name, profile);
    const baselines: Partial<Record<BaselineName, Baseline>> = {};
    for (const tool of name === PREVIEW ? [] : BASELINE_NAMES) {
      baselines[tool] = await runBaseline(tool, workloadNamed(name), profile);
    }
    results.push({ ...timing, baselines });
  }
  return results;
}
