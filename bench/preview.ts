import type { Account } from '../simulator/account';
import { seedPreviewStack } from '../simulator/scenarios';
import { type Drain, timedRun } from './drain';

export const PREVIEW = 'preview';

// As in the tests of `run`. No drain waits for this: the stack deletes its own balancer, and then retries for 90 seconds.
export const PREVIEW_DURATIONS = { balancerInterfaceRemoval: 60 };

/** The environment that `predestroy run` is tested on, as a stack, with every family. Its delete proves `ready`. */
export async function drainPreview(account: Account): Promise<Drain> {
  seedPreviewStack(account, PREVIEW);
  const figures = await timedRun(account, { stack: PREVIEW, include: ['all-but-data', 's3', 'ecr', 'route53'] });
  const outcome = await account.clock.run(() => account.cloudFormation.deleteStack(PREVIEW));
  if (outcome.status !== 'DELETE_COMPLETE')
    throw new Error(`${PREVIEW} was not ready after all: ${JSON.stringify(outcome)}`);
  return figures;
}

/** Its slowest family is the network: one function is updated, Lambda lets its interfaces go, and they are deleted. */
export function previewFloorSeconds({ durations }: Account): number {
  return 2 * durations.apiCall + durations.functionUpdate + durations.lambdaInterfaceDetach;
}
