import { PROFILES } from '../../simulator/core/settings';
import * as seed from '../../simulator/scenarios';
import { instancesIn, seedRegistry } from '../families/cloud-map/registry';
import { runRequest } from '../support/deployment';
import {
  expectRefusal,
  operationsIn,
  PROTECTED,
  quickAccount,
  resourcesIn,
  seedRule,
  seedSchedule,
  seedShop,
  seedStack,
  stateOf,
} from '../support/small-account';

const cluster = 'shop';

describe.each(PROFILES)('%s', (profile) => {
  test('what is shared with something that stays is untouched and reported', async () => {
    const account = await quickAccount({ profile });
    const registry = seedRegistry(account, { manual: 1 });
    const other = seed.seedCluster(account, { name: 'shop-2' });
    const [withService, withAddress] = ['a', 'b'].map(
      (name) => seed.seedTargetGroup(account, { name, delaySeconds: 5 }).arn,
    );
    account.loadBalancing.registerTarget(withAddress, '192.0.2.1');
    seed.seedService(account, { cluster: other.name, name: 'api', targetGroup: withService });
    const twin = seed.seedService(account, { cluster: other.name, name: 'web', registry: registry.arn });
    const staying = instancesIn(account, registry);
    seedShop(account, { registry: registry.arn, targetGroup: [withService, withAddress] });
    const byHost = seed.seedGroup(account, { cluster, name: 'by-host', alsoServes: { cluster: other.name, count: 1 } });
    const provider = { name: 'both', managedScaling: false };
    const byProvider = seed.seedGroup(account, { cluster, name: 'by-provider', provider });
    seed.seedAttachment(account, other.name, 'both');
    const shared = [
      ...[withService, withAddress, byHost.arn, byProvider.arn],
      seedRule(account, 'both', [cluster, other.name]),
      seedRule(account, 'managed', [cluster], { managedBy: 'states.amazonaws.com' }),
    ];
    const unrelated = [
      ...[other.arn, twin.arn, ...twin.taskArns],
      seedRule(account, 'theirs', [other.name]),
      seedSchedule(account, 'theirs', other.name, {
        target: account.scheduler.universalEcsTarget({ Cluster: other.name, TaskDefinition: 'job:1' }),
      }),
    ];
    const earlier = stateOf(account, [...shared, ...unrelated]);
    const { status, skipped, counts } = await runRequest(account, { cluster });
    expect(status).toBe('ready');
    expect(resourcesIn(skipped)).toEqual(expect.arrayContaining([...shared, registry.arn]));
    expect(stateOf(account, [...shared, ...unrelated])).toEqual(earlier);
    expect([counts['lower-deregistration-delay'], instancesIn(account, registry)]).toEqual([undefined, staying]);
  });

  test('each lock refuses the run, saying what to do', async () => {
    const account = await quickAccount({ profile });
    seedShop(account);
    const emr = (settings) => account.emr.cluster(account.emr.addCluster({ state: 'WAITING', ...settings })).arn;
    const group = (name, settings) => seed.seedGroup(account, { cluster, name, count: 1, ...settings });
    const [task] = seed.seedTasks(account, { cluster, tags: PROTECTED });
    const emrCluster = emr({ terminationProtected: true });
    const batch = seed.seedCluster(account, { name: 'jobs', tags: { AWSBatchServiceTag: 'batch' } }).arn;
    const named = seed.seedCluster(account, { name: 'AWSBatch-jobs-0a1b2c3d-1111-2222-3333-444455556666' }).arn;
    const stack = seedStack(account, 'locked', [], { terminationProtection: true });
    const remedies = {
      [task]: 'remove that tag',
      [emrCluster]: 'override emr-termination-protection',
      [emr({ securityConfiguration: 'keys' })]: 'override other-emr-clusters',
      [account.arn('ec2', `instance/${group('parked', { standby: 1 }).instanceIds[1]}`)]: 'override standby-instances',
      [group('locked', { deletionProtection: 'prevent-all-deletion' }).arn]: '--deletion-protection none',
      [group('operated', { operator: 'eks.amazonaws.com' }).arn]: 'through that service',
      [batch]: 'compute environment',
      [named]: 'compute environment',
      [stack]: '--no-enable-termination-protection',
    };
    const request = { cluster: [cluster, batch, named], emrCluster, emrSecurityConfiguration: 'keys', stack };
    const { blockers } = await expectRefusal(account, request, Object.keys(remedies));
    for (const { resource, remedy } of blockers) expect(remedy).toContain(remedies[resource]);
  });

  test('the overrides for EMR and standby instances lift those locks', async () => {
    const account = await quickAccount({ profile });
    seed.seedCluster(account, { name: cluster });
    seed.seedGroup(account, { cluster, name: 'parked', count: 0, standby: 1 });
    const user = account.emr.addCluster({ securityConfiguration: 'keys', terminationProtected: true });
    const bystander = account.emr.addCluster({ securityConfiguration: 'other-keys' });
    const override = ['emr-termination-protection', 'other-emr-clusters', 'standby-instances'];
    expect((await runRequest(account, { cluster, emrSecurityConfiguration: 'keys', override })).status).toBe('ready');
    expect([user, bystander].map((id) => account.emr.cluster(id).finished)).toEqual([true, false]);
    expect(operationsIn(account)).toContain('TerminateInstanceInAutoScalingGroup');
  });

  test('what a stack retains is untouched', async () => {
    const account = await quickAccount({ profile });
    const registry = seedRegistry(account);
    const targetGroup = seed.seedTargetGroup(account, { name: 'kept', delaySeconds: 5 }).arn;
    const shop = seedShop(account, { targetGroup, registry: registry.arn });
    const [kept, nested] = ['kept', 'nested'].map((name) => seed.seedService(account, { cluster, name }).arn);
    const emr = account.emr.cluster(account.emr.addCluster({ state: 'WAITING' }));
    const child = seedStack(account, 'child', [['ECS::Service', nested]]);
    seedStack(account, 'app', [
      ['ECS::Service', shop.web],
      ['ECS::Cluster', cluster, 'Retain'],
      ['ECS::Service', kept, 'RetainExceptOnCreate'],
      ['EMR::Cluster', emr.id, 'Retain'],
      ['ElasticLoadBalancingV2::TargetGroup', targetGroup, 'Retain'],
      ['ServiceDiscovery::Service', registry.id, 'Retain'],
      ['CloudFormation::Stack', child, 'Retain'],
    ]);
    const { status, skipped } = await runRequest(account, { stack: 'app' });
    expect([status, operationsIn(account).filter((name) => name !== 'StopTask')]).toEqual([
      'ready',
      ['UpdateService', 'DeleteService'],
    ]);
    expect(resourcesIn(skipped)).toEqual(expect.arrayContaining([shop.cluster, kept, nested, emr.arn, targetGroup]));
  });
});

test('a tags target needs every tag to match exactly', async () => {
  const account = await quickAccount();
  seed.seedCluster(account, { name: cluster });
  const tags = { env: 'pr-4', team: 'a' };
  const [match] = [tags, { env: 'pr-4' }, { ...tags, env: 'pr-42' }, { ...tags, env: 'PR-4' }].map(
    (tags, index) => seed.seedService(account, { cluster, name: `s${index}`, count: 0, tags }).arn,
  );
  expect(resourcesIn((await runRequest(account, { tags, dryRun: true })).changes)).toEqual([match]);
});

test('keepServices deletes nothing', async () => {
  const account = await quickAccount();
  seedShop(account, { kind: 'external', taskSets: [100] });
  seed.seedGroup(account, { cluster, name: 'hosts', provider: 'ec2', warmPool: 1 });
  seed.seedHosts(account, { cluster });
  seed.seedManagedInstances(account, { cluster, name: 'managed' });
  seed.seedManagedDaemon(account, { name: 'agent', provider: 'managed' });
  const cloudMapNamespace = seedRegistry(account).namespace.id;
  const request = { cluster, cloudMapNamespace, override: 'delete-cloud-map-services', dryRun: true };
  const deletions = async (keepServices) =>
    Object.keys((await runRequest(account, { ...request, keepServices })).counts).filter((action) =>
      /^(delete|detach|deregister-host)/.test(action),
    );
  expect(await deletions(false)).toHaveLength(8);
  expect(await deletions(true)).toEqual([]);
});

test("a group is left to a neighbour whose host its cluster's count does not show", async () => {
  const account = await quickAccount();
  seedShop(account);
  const other = seed.seedCluster(account, { name: 'shop-2' });
  const group = seed.seedGroup(account, { cluster, name: 'by-host', alsoServes: { cluster: other.name, count: 1 } });
  account.gates.push(async (call, _operation, proceed) => {
    const answer = await proceed();
    if (call.operation !== 'DescribeClusters') return answer;
    return { ...answer, clusters: answer.clusters.map((one) => ({ ...one, registeredContainerInstancesCount: 0 })) };
  });
  const { counts, skipped } = await runRequest(account, { cluster, dryRun: true });
  expect([counts['terminate-instance'], resourcesIn(skipped)]).toEqual([
    undefined,
    expect.arrayContaining([group.arn]),
  ]);
});
