import type { Account } from '../simulator/account';
import { failuresOf, teardown } from '../simulator/scenarios';
import { machineArn } from '../test/support/deployment';
import { meter } from './cost';
import { type Environment, requestFor } from './workloads';

export interface Drain {
  readonly seconds: number;
  /** Throttled attempts, the run record's calls and the state machine's invocations included. */
  readonly apiCalls: number;
  readonly transitions: number;
  readonly historyEvents: number;
  readonly usd: number;
}

/** Runs the deployed machine to `ready`, in an account that has had no calls yet. */
export async function timedRun(account: Account, request: object): Promise<Drain> {
  const bill = meter(account);
  const startedAt = account.clock.now();
  const { ending, transitions, history } = await account.stepFunctions.run(machineArn(account), request);
  const seconds = (account.clock.now() - startedAt) / 1000;
  if (account.defects.length > 0) throw account.defects[0];
  if (JSON.parse(ending.output ?? '{}').status !== 'ready') {
    throw new Error(`${JSON.stringify(request)} did not end ready: ${ending.cause ?? ending.output}`);
  }
  return { seconds, apiCalls: account.attempts.total, transitions, historyEvents: history.length, usd: bill() };
}

/** A teardown has to prove the run's `ready`. */
export async function drain(account: Account, environment: Environment): Promise<Drain> {
  const figures = await timedRun(account, requestFor(environment));
  const [failure] = failuresOf(await teardown(account, environment));
  if (failure) throw new Error(`${environment.cluster} was not ready after all: ${JSON.stringify(failure)}`);
  return figures;
}
