import { type Crowd, seedCrowd } from '../../bench/crowd';
import { requestFor, seedWorkload, workloadNamed } from '../../bench/workloads';
import { PROFILES } from '../../simulator/core/settings';
import { seedService } from '../../simulator/scenarios';
import { deployedAccount, runRequest, writesIn } from '../support/deployment';
import { before, delayOf, quickAccount, seedRule, seedSchedule, seedShop } from '../support/small-account';

async function callsOfFargate(account) {
  const { status } = await runRequest(account, requestFor(seedWorkload(account, workloadNamed('fargate'))));
  expect(status).toBe('ready');
  return account.attempts.total;
}

async function callsBeside(crowd: Partial<Crowd>) {
  const account = await quickAccount({ profile: 'lenient' });
  seedCrowd(account, { clusters: 1, schedules: 0, buses: 0, ...crowd });
  return callsOfFargate(account);
}

test('other services cost no call, and each schedule or bus two', async () => {
  const alone = await callsBeside({});
  expect(await callsBeside({ clusters: 30 })).toBe(alone);
  expect(await callsBeside({ schedules: 10 })).toBe(alone + 20);
  expect(await callsBeside({ buses: 10 })).toBe(alone + 20);
});

test.each(PROFILES)('three services take at most 250 calls under %s', async (profile) => {
  expect(await callsOfFargate(await deployedAccount({ profile }))).toBeLessThanOrEqual(250);
});

test("the target's own launchers are disabled without a third search", async () => {
  const account = await quickAccount();
  seedShop(account);
  seedRule(account, 'nightly', ['shop']);
  seedSchedule(account, 'nightly', 'shop');
  const { status, counts } = await runRequest(account, { cluster: 'shop' });
  expect([status, counts]).toMatchObject(['ready', { 'disable-rule': 1, 'disable-schedule': 1 }]);
  const searches = account.journal.filter(({ operation }) => /^List(EventBuses|Schedules)$/.test(operation));
  expect(searches).toHaveLength(4);
});

test('a rule and a schedule that are made after Plan are disabled before ready', async () => {
  const account = await quickAccount();
  seedShop(account);
  before(account, 'Stop tasks', () => {
    seedRule(account, 'late', ['shop']);
    seedSchedule(account, 'late', 'shop');
  });
  const { status, counts } = await runRequest(account, { cluster: 'shop' });
  expect([status, counts]).toMatchObject(['ready', { 'disable-rule': 1, 'disable-schedule': 1 }]);
});

describe('a service that stays, has no task and names the same target group', () => {
  test('keeps the delay as it is, if it is in the same cluster', async () => {
    const account = await quickAccount();
    const { web, targetGroup } = seedShop(account);
    const idle = seedService(account, { cluster: 'shop', name: 'idle', count: 0, targetGroup });
    const { status, skipped } = await runRequest(account, { service: web });
    expect([status, skipped]).toMatchObject([
      'ready',
      [{ resource: targetGroup, reason: expect.stringContaining(idle.arn) }],
    ]);
    expect(writesIn(account).map(({ service }) => service)).not.toContain('elasticloadbalancing');
  });

  test('gets the delay back, if it is in another', async () => {
    const account = await quickAccount();
    const { targetGroup } = seedShop(account);
    seedCrowd(account, { clusters: 1, schedules: 0, buses: 0 });
    seedService(account, { cluster: 'neighbour-0', name: 'idle', count: 0, targetGroup });
    const { status, counts } = await runRequest(account, { cluster: 'shop' });
    expect([status, counts['lower-deregistration-delay'], delayOf(account, targetGroup)]).toEqual(['ready', 1, 300]);
  });
});

test("a target that has a stopped task's address is somebody else's", async () => {
  const account = await quickAccount();
  const { targetGroup } = seedShop(account);
  account.loadBalancing.groups.get(targetGroup).attributes['deregistration_delay.timeout_seconds'] = '5';
  const [task] = (await account.call('ecs', 'ListTasks', { cluster: 'shop' })).taskArns;
  const { attachments } = (await account.call('ecs', 'StopTask', { cluster: 'shop', task })).task;
  const address = attachments[0].details.find(({ name }) => name === 'privateIPv4Address').value;
  await account.clock.advance(60);
  account.loadBalancing.registerTarget(targetGroup, address);
  const { skipped } = await runRequest(account, { cluster: 'shop' });
  expect(skipped).toMatchObject([{ resource: targetGroup, reason: expect.stringContaining(address) }]);
});
