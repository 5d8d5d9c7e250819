import type { Profile } from '../simulator/core/settings';
import { failuresOf, teardown } from '../simulator/scenarios';
import { deployedAccount } from '../test/support/deployment';
import { synthesize } from '../test/support/synthesize';
import { timedRun } from './drain';
import { time } from './measure';
import { against, figure, table } from './tables';
import { requestFor, seedWorkload, workloadNamed } from './workloads';

const RUNS = 20;
const MOST_SLOWDOWN = 1.5;

/** Runs that start at the same moment in one account, each on a `fargate` of its own, and share its rate limits. */
export async function togetherTable(profile: Profile): Promise<string> {
  const { seconds: alone } = await time('fargate', profile);
  const account = await deployedAccount({ profile }, await synthesize());
  const environments = Array.from({ length: RUNS }, (_, index) =>
    seedWorkload(account, { ...workloadNamed('fargate'), name: `pr-${index}` }),
  );
  const runs = await account.clock.run(() =>
    Promise.all(environments.map((one) => timedRun(account, requestFor(one)))),
  );
  const [failure] = failuresOf((await Promise.all(environments.map((one) => teardown(account, one)))).flat());
  if (failure) throw new Error(`A run was not ready after all: ${JSON.stringify(failure)}`);
  const times = runs.map(({ seconds }) => seconds);
  const target = MOST_SLOWDOWN * alone;
  return table(
    ['Runs at once', 'Alone', 'Target', 'Quickest', 'Slowest'],
    [
      [
        String(RUNS),
        ...[alone, target, Math.min(...times)].map((one) => figure(one, 1)),
        against(Math.max(...times), target),
      ],
    ],
  );
}
