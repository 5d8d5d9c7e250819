import { requestFor, seedWorkload, workloadNamed } from '../../bench/workloads';
import { failuresOf, teardown } from '../../simulator/scenarios';
import { deployedAccount, runRequest } from '../support/deployment';

test('fifty runs at once in one account all end ready, though they throttle one another', async () => {
  const account = await deployedAccount({ durations: { taskStop: 0, interfaceRemoval: 0 } });
  const environments = Array.from({ length: 50 }, (_, index) =>
    seedWorkload(account, {
      ...workloadNamed('fargate'),
      name: `pr-${index}`,
      services: 1,
      targetGroups: 1,
    }),
  );

  const reports = await account.clock.run(() =>
    Promise.all(environments.map((environment) => runRequest(account, requestFor(environment)))),
  );

  expect(reports.map(({ status }) => status)).toEqual(Array(50).fill('ready'));
  expect(account.attempts.throttled).toBeGreaterThan(0);
  const deletions = await Promise.all(environments.map((environment) => teardown(account, environment)));
  expect(failuresOf(deletions.flat())).toEqual([]);
}, 900_000);
