import { AwsError } from '../../simulator/core/errors';
import * as seed from '../../simulator/scenarios';
import { machineArn, runRequest, writesIn } from '../support/deployment';
import { refusals } from '../support/scenario';
import { before, delayOf, PROTECTED, quickAccount, seedRule, seedSchedule, seedShop } from '../support/small-account';
import { denyEverywhere } from './busy-account';

const cluster = 'shop';
const is = (action: string) => (call) => `${call.service}:${call.operation}`.startsWith(action);
const attemptsAt = (account, start: string) =>
  [...account.attempts.byAction].reduce((sum, [action, count]) => sum + (action.startsWith(start) ? count : 0), 0);

async function shop(service = {}) {
  const account = await quickAccount();
  return { account, ...seedShop(account, service) };
}

describe('helpful work', () => {
  test('a delay that may not be lowered is waited out, and the write is tried once', async () => {
    const { account, targetGroup } = await shop();
    denyEverywhere(account, { Action: 'elasticloadbalancing:ModifyTargetGroupAttributes', Resource: '*' });
    const { status, skipped, seconds, counts } = await runRequest(account, { cluster });
    expect([status, counts['lower-deregistration-delay'], seconds > 300]).toEqual(['ready', undefined, true]);
    expect(skipped).toEqual([
      {
        resource: targetGroup,
        reason: expect.stringContaining('Allow elasticloadbalancing:ModifyTargetGroupAttributes'),
        blocks: false,
      },
    ]);
    expect(account.iam.denials.filter((denial) => denial.includes('scale-to-zero'))).toHaveLength(1);
  });

  test.each(['unreachable', 'silent', 'server-error'] as const)('a Scheduler that is %s is given up', async (kind) => {
    const { account } = await shop();
    account.faults.inject({ kind, when: is('scheduler:') });
    const { status, skipped, seconds } = await runRequest(account, { cluster, dryRun: true });
    expect([status, skipped]).toMatchObject(['planned', [{ resource: 'EventBridge Scheduler', blocks: false }]]);
    expect(seconds).toBeLessThanOrEqual(30);
  });

  test('a service that was given up is not asked again', async () => {
    const { account } = await shop();
    account.faults.inject({ kind: 'silent', when: is('scheduler:') });
    expect([(await runRequest(account, { cluster })).status, attemptsAt(account, 'scheduler:')]).toEqual(['ready', 1]);
  });

  test('a write that AWS keeps refusing for a reason of its own is given up', async () => {
    const { account } = await shop();
    const schedule = seedSchedule(account, 'nightly', cluster);
    account.gates.push((call, _operation, proceed) =>
      call.operation === 'UpdateSchedule' ? Promise.reject(new AwsError('ValidationException', 'No role.')) : proceed(),
    );
    const { status, skipped } = await runRequest(account, { cluster });
    expect([status, skipped]).toMatchObject([
      'ready',
      [{ resource: schedule, reason: expect.stringContaining('No role') }],
    ]);
  });

  test('a rule that stays enabled and keeps starting tasks is never ready', async () => {
    const { account } = await shop();
    seedRule(account, 'often', [cluster], { schedule: 'rate(1 minute)' });
    await account.clock.advance(55);
    denyEverywhere(account, { Action: 'events:DisableRule', Resource: '*' });
    const { status, blockers, skipped } = await runRequest(account, { cluster, timeoutMinutes: 3 });
    expect([status, JSON.stringify(blockers), skipped[0].reason]).toEqual([
      'blocked',
      expect.stringContaining('keeps starting tasks'),
      expect.stringContaining('Allow events:DisableRule'),
    ]);
  });

  test.each([
    ['RegisterScalableTarget', true],
    ['DescribeScalableTargets', true],
    ['RegisterScalableTarget', false],
  ])('without %s, auto scaling is in the way of a service only if that is kept: %s', async (action, keepServices) => {
    const { account } = await shop({ scaling: { min: 1, max: 2 } });
    denyEverywhere(account, { Action: `application-autoscaling:${action}`, Resource: '*' });
    const { status, skipped } = await runRequest(account, { cluster, keepServices });
    const loss = skipped.find(({ reason }) => reason.includes(action));
    expect([status, loss.blocks]).toEqual(['ready', keepServices]);
  });

  test('restore does not need the permission that the drain lacked', async () => {
    const { account } = await shop({ scaling: { min: 1, max: 2 } });
    denyEverywhere(account, { Action: 'application-autoscaling:RegisterScalableTarget', Resource: '*' });
    await runRequest(account, { cluster, keepServices: true });
    const { status, changes } = await runRequest(account, { cluster, action: 'restore' });
    expect([status, changes]).toMatchObject(['restored', [{ name: 'desired-count', to: 2 }]]);
  });

  test('a protect tag that can be read still refuses the run', async () => {
    const { account } = await shop();
    seedRule(account, 'daily', [cluster], { tags: PROTECTED });
    denyEverywhere(account, { Action: 'events:DisableRule', Resource: '*' });
    expect([(await runRequest(account, { cluster })).status, writesIn(account)]).toEqual(['refused', []]);
  });
});

test.each([
  [
    "another team's cluster",
    { Action: 'ecs:*', Resource: ['arn:aws:ecs:*:*:*/billing', 'arn:aws:ecs:*:*:*/billing/*'] },
  ],
  ['the list of clusters', { Action: 'ecs:ListClusters', Resource: '*' }],
])('a role that may not read %s drains its own as any other does', async (_what, statement) => {
  const { account } = await shop();
  seed.seedCluster(account, { name: 'billing' });
  seed.seedService(account, { cluster: 'billing', name: 'web' });
  denyEverywhere(account, statement);
  const { status, skipped, counts } = await runRequest(account, { cluster });
  expect([status, skipped, counts['lower-deregistration-delay']]).toEqual(['ready', [], 1]);
  expect(await refusals(account, { clusters: [cluster] })).toBe('');
});

test("a role that may not read a target group's targets leaves the delay alone", async () => {
  const { account, targetGroup } = await shop();
  account.loadBalancing.groups.get(targetGroup).attributes['deregistration_delay.timeout_seconds'] = '9';
  denyEverywhere(account, { Action: 'elasticloadbalancing:DescribeTargetHealth', Resource: '*' });
  const { status, skipped } = await runRequest(account, { cluster });
  expect([status, skipped]).toMatchObject([
    'ready',
    [{ resource: targetGroup, reason: expect.stringContaining('who else uses it cannot be told') }],
  ]);
  expect(writesIn(account).filter(is('elasticloadbalancing:'))).toEqual([]);
  expect(await refusals(account, { clusters: [cluster] })).toBe('');
});

describe('a needed read', () => {
  test.each([true, false])('of network interfaces fails before the first write (dryRun: %s)', async (dryRun) => {
    const { account } = await shop();
    denyEverywhere(account, { Action: 'ec2:DescribeNetworkInterfaces', Resource: '*' });
    const { status, blockers } = await runRequest(account, { cluster, dryRun });
    expect([status, blockers[0].remedy, writesIn(account)]).toEqual([
      'blocked',
      expect.stringContaining('Allow ec2:DescribeNetworkInterfaces'),
      [],
    ]);
  });

  test.each(['ecs:DescribeTasks', 'ecs:GetTaskProtection'])(
    '%s is tried for tasks that are yet to start',
    async (Action) => {
      const { account } = await shop();
      account.gates.push(async (call, _operation, proceed) =>
        call.operation === 'ListTasks' ? { taskArns: [] } : proceed(),
      );
      denyEverywhere(account, { Action, Resource: '*' });
      const { status, blockers } = await runRequest(account, { cluster });
      expect([status, blockers[0].remedy, writesIn(account)]).toEqual(['blocked', expect.stringContaining(Action), []]);
    },
  );

  test.each(['ec2:DescribeTags', 'autoscaling:DescribeLifecycleHooks'])(
    '%s is tried for an empty group',
    async (Action) => {
      const { account } = await shop();
      seed.seedGroup(account, { cluster, name: 'hosts', count: 0, provider: 'hosts' });
      denyEverywhere(account, { Action, Resource: '*' });
      const { status, blockers } = await runRequest(account, { cluster });
      expect([status, blockers[0].remedy, writesIn(account)]).toEqual(['blocked', expect.stringContaining(Action), []]);
    },
  );

  test('that keeps failing is tried less and less often, and named at the deadline', async () => {
    const { account } = await shop();
    account.gates.push(async (call, _operation, proceed) =>
      call.operation === 'DescribeClusters' ? { failures: [{ arn: cluster, reason: 'INTERNAL_ERROR' }] } : proceed(),
    );
    const { status, blockers, seconds } = await runRequest(account, { cluster });
    expect([status, blockers]).toMatchObject(['blocked', [{ reason: expect.stringContaining('INTERNAL_ERROR') }]]);
    expect([seconds <= 3600, attemptsAt(account, 'ecs:DescribeClusters') < 80]).toEqual([true, true]);
  });

  test.each(['unreachable', 'silent'] as const)('that is %s shows as a retry within ten seconds', async (kind) => {
    const { account } = await shop();
    account.faults.inject({ kind, when: is('ecs:') });
    const started = account.clock.now();
    let firstWaitAt: number;
    before(account, 'Plan: wait', () => {
      firstWaitAt = account.clock.now();
    });
    const { ending } = await account.stepFunctions.run(machineArn(account), { cluster, timeoutMinutes: 0.25 });
    expect([firstWaitAt - started < 10_000, account.clock.now() - started <= 20_000]).toEqual([true, true]);
    expect(JSON.parse(ending.cause).blockers[0]).toMatchObject({
      reason: expect.stringContaining('ecs:DescribeClusters failed: Unreachable: https://127.0.0.1:9'),
      remedy: expect.stringContaining('Check the route'),
    });
  });
});

test('a run in which nothing answers ends within five seconds of its deadline', async () => {
  const { account } = await shop();
  before(account, 'Stop tasks', () =>
    account.faults.inject({ kind: 'silent', when: ({ service }) => service !== 'lambda' }),
  );
  const started = account.clock.now();
  const { status } = await runRequest(account, { cluster, timeoutMinutes: 0.25 });
  expect([status, account.clock.now() - started <= 20_000]).toEqual(['blocked', true]);
});

test.each(['ListTargetsByRule', 'ListTagsForResource'])(
  'a rule that is deleted just before %s is already gone',
  async (operation) => {
    const { account } = await shop();
    seedRule(account, 'daily', [cluster]);
    const user = { invokedBy: 'user' };
    let isThere = true;
    account.gates.push(async (call, _operation, proceed) => {
      if (isThere && is(`events:${operation}`)(call)) {
        isThere = false;
        const { Targets } = await account.call('events', 'ListTargetsByRule', { Rule: 'daily' }, user);
        await account.call('events', 'RemoveTargets', { Rule: 'daily', Ids: Targets.map(({ Id }) => Id) }, user);
        await account.call('events', 'DeleteRule', { Name: 'daily' }, user);
      }
      return proceed();
    });
    expect([await runRequest(account, { cluster }), isThere]).toMatchObject([{ status: 'ready', skipped: [] }, false]);
  },
);

test("anything else that goes between two of Plan's reads costs one more look", async () => {
  const { account, targetGroup } = await shop();
  let isFirst = true;
  account.gates.push((call, _operation, proceed) => {
    if (!isFirst || call.operation !== 'GetTaskProtection') return proceed();
    isFirst = false;
    throw new AwsError('ResourceNotFoundException', 'The task is gone.');
  });
  expect([await runRequest(account, { cluster }), isFirst, delayOf(account, targetGroup)]).toMatchObject([
    { status: 'ready', skipped: [] },
    false,
    300,
  ]);
});

test('credentials that expire during a run end it at once, saying so', async () => {
  const { account } = await shop();
  seedRule(account, 'daily', [cluster]);
  const expired = new AwsError('ExpiredTokenException', 'The security token included in the request is expired');
  account.gates.push((call, _operation, proceed) =>
    is('events:DisableRule')(call) ? Promise.reject(expired) : proceed(),
  );
  const { status, blockers, skipped } = await runRequest(account, { cluster });
  expect([status, blockers, skipped]).toMatchObject([
    'blocked',
    [{ remedy: expect.stringContaining('Renew them') }],
    [],
  ]);
});
