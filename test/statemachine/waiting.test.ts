import { requestFor, seedWorkload, workloadNamed } from '../../bench/workloads';
import type { Account } from '../../simulator/account';
import { AwsError } from '../../simulator/core/errors';
import * as seed from '../../simulator/scenarios';
import { finishInFlight } from '../record/released-machine';
import { runRequest, writesIn } from '../support/deployment';
import { before, delayOf, PROTECTED, QUICK, quickAccount, seedShop } from '../support/small-account';

const slow = (durations: object, options = {}) =>
  quickAccount({ durations: { ...QUICK.durations, ...durations }, ...options });

function tasksEntered({ stepFunctions }: Account) {
  const entered = stepFunctions.executions[0].history.filter(({ type }) => type === 'TaskStateEntered');
  return entered.map(({ stateEnteredEventDetails }) => stateEnteredEventDetails.name);
}

function timesOf(account: Account, operation: string) {
  return writesIn(account)
    .filter((entry) => entry.operation === operation)
    .map(({ at }) => at);
}

function seedMixed(account: Account, changes = {}) {
  const workload = { ...workloadNamed('ec2'), services: 2, targetGroups: 0, hosts: 1, cloudMapServices: 1 };
  return seedWorkload(account, { ...workload, instancesPerCloudMapService: 2, ...changes });
}

test('a run enters only the steps that have work', async () => {
  const account = await quickAccount();
  seedShop(account);
  await runRequest(account, { cluster: 'shop' });
  expect([...new Set(tasksEntered(account))]).toEqual([
    'Plan',
    'Scale to zero',
    'Stop tasks',
    'Verify',
    'Signal completion',
  ]);
});

test('a longer wait costs one read a turn', async () => {
  const run = async (taskStop: number) => {
    const account = await slow({ taskStop }, { profile: 'lenient' });
    seedShop(account);
    await runRequest(account, { cluster: 'shop' });
    return { turns: tasksEntered(account).length, calls: account.attempts.total };
  };
  const [short, long] = [await run(5), await run(40)];
  expect(long.turns - short.turns).toBeGreaterThan(25);
  // The other is the invocation.
  expect(long.calls - short.calls).toBe(2 * (long.turns - short.turns));
});

test('what no probe sees is found within about a minute', async () => {
  const account = await slow({ taskStop: 3000 });
  seedShop(account);
  account.clock.after(20, () => seed.seedService(account, { cluster: 'shop', name: 'new', ageSeconds: 0 }));
  const { status, seconds, blockers } = await runRequest(account, { cluster: 'shop' });
  expect([status, blockers[0].reason]).toEqual(['blocked', expect.stringContaining('someone is deploying here')]);
  expect(seconds).toBeLessThan(75);
});

test('a probe that is denied ends the run with its cause', async () => {
  const account = await slow({ taskStop: 50 });
  seedShop(account);
  account.clock.after(20, () =>
    account.gates.push((call, _operation, proceed) =>
      call.operation === 'DescribeTasks' ? Promise.reject(new AwsError('AccessDeniedException', 'No.')) : proceed(),
    ),
  );
  const { status, seconds, blockers } = await runRequest(account, { cluster: 'shop' });
  expect([status, blockers[0].remedy]).toEqual(['blocked', expect.stringContaining('ecs:DescribeTasks')]);
  expect(seconds).toBeLessThan(30);
});

test("while one family waits, another's steps run, and its own later ones do not", async () => {
  const account = await slow({ taskStop: 40 });
  const report = await runRequest(account, requestFor(seedMixed(account)));
  const [deleted] = timesOf(account, 'DeleteService');
  expect(report.status).toBe('ready');
  expect(timesOf(account, 'DeregisterInstance')[0] - deleted).toBeLessThan(5000);
  expect(timesOf(account, 'UpdateAutoScalingGroup')[0] - deleted).toBeGreaterThan(39_000);
});

test('two families that wait for a day fit the history', async () => {
  const account = await slow({ taskStop: 200_000, emrTermination: 200_000 });
  const request = requestFor(seedMixed(account, { cloudMapServices: 0, emrClusters: 1 }));
  const { status, seconds } = await runRequest(account, { ...request, timeoutMinutes: 1440 });
  expect([status, seconds > 86_300]).toEqual(['blocked', true]);
  expect(account.stepFunctions.executions[0].history.length).toBeLessThan(22_000);
});

test("an execution with the first release's definition keeps its order, although today's Plan starts it", async () => {
  const account = await slow({ taskStop: 40 });
  const input = requestFor(seedMixed(account, { emrClusters: 1 }));
  const execution = { name: 'upgraded', startTime: new Date(account.clock.now()).toISOString() };
  const invoke = { FunctionName: 'predestroy-plan', Payload: Buffer.from(JSON.stringify({ input, execution })) };
  const { Payload } = await account.clock.run(() => account.call('lambda', 'Invoke', invoke));
  const report = await finishInFlight(account, 'start-emr-termination', JSON.parse(Buffer.from(Payload).toString()));
  expect(report.status).toBe('ready');
  expect(timesOf(account, 'UpdateAutoScalingGroup')[0] - timesOf(account, 'DeleteService')[0]).toBeGreaterThan(39_000);
  expect(account.lambda.invocations.length).toBeLessThan(70);
});

describe('many lowered delays', () => {
  async function drained(request = {}, prepare = (_account: Account) => {}) {
    const account = await slow({ instanceTermination: 30 });
    const environment = seedMixed(account, { services: 10, targetGroups: 10, cloudMapServices: 0 });
    const delays = () => [...account.loadBalancing.groups.keys()].map((arn) => delayOf(account, arn));
    let atVerify: number[];
    before(account, 'Verify', () => {
      atVerify = delays();
    });
    prepare(account);
    const { status } = await runRequest(account, { ...requestFor(environment), ...request });
    return { status, atVerify, atEnd: delays(), writes: timesOf(account, 'ModifyTargetGroupAttributes').length };
  }
  const [LOWERED, BACK] = [Array(10).fill(0), Array(10).fill(300)];

  test('go back, once, while the hosts terminate', async () => {
    expect(await drained()).toEqual({ status: 'ready', atVerify: BACK, atEnd: BACK, writes: 20 });
  });

  test('stay lowered to the end for services that are kept', async () => {
    expect(await drained({ keepServices: true })).toMatchObject({ status: 'ready', atVerify: LOWERED, atEnd: BACK });
  });

  test('go back at the end if a protect tag stops them going earlier', async () => {
    const protect = (account: Account) =>
      before(account, 'Restore settings', () => {
        for (const group of account.loadBalancing.groups.values()) Object.assign(group.tags, PROTECTED);
      });
    expect(await drained({}, protect)).toMatchObject({ status: 'ready', atVerify: LOWERED, atEnd: BACK });
  });
});

test('a host is not terminated under a container that is outside the sample being watched', async () => {
  const account = await slow({ taskStop: 10 }, { profile: 'lenient' });
  const environment = seedMixed(account, { services: 1, tasksPerService: 1, targetGroups: 1, cloudMapServices: 0 });
  // Its delay cannot be lowered, so the first task to be told is the last to stop.
  account.loadBalancing.registerTarget([...account.loadBalancing.groups.keys()][0], '192.0.2.1');
  const [provider] = environment.capacityProviders;
  seed.seedService(account, { cluster: environment.cluster, name: 'workers', count: 30, provider });
  expect((await runRequest(account, requestFor(environment))).status).toBe('ready');
  expect(timesOf(account, 'UpdateAutoScalingGroup')[0] - timesOf(account, 'DeleteService')[0]).toBeGreaterThan(309_000);
});
