import { PROFILES } from '../../../simulator/core/settings';
import * as seed from '../../../simulator/scenarios';
import { runRequest, writesIn } from '../../support/deployment';
import { before, expectRefusal, operationsIn, quickAccount, resourcesIn, seedShop } from '../../support/small-account';
import { instancesIn, seedRegistry } from './registry';

const cluster = 'shop';

describe.each(PROFILES)('%s', (profile) => {
  test("a live service's Cloud Map instances go only with live-cloud-map-instances", async () => {
    const account = await quickAccount({ profile });
    const registry = seedRegistry(account);
    const { web } = seedShop(account, { registry: registry.arn });
    const { blockers } = await expectRefusal(account, { cloudMapService: registry.id }, [registry.arn]);
    expect(blockers[0].reason).toMatch(new RegExp(`${web}.*will not register again without a new deployment`));
    const { status } = await runRequest(account, {
      cloudMapService: registry.id,
      override: 'live-cloud-map-instances',
    });
    expect([status, operationsIn(account)]).toEqual(['ready', ['DeregisterInstance', 'DeregisterInstance']]);
  });

  test("a namespace's services are emptied, and deleted only with delete-cloud-map-services", async () => {
    const account = await quickAccount({ profile });
    const registry = seedRegistry(account, { manual: 2 });
    const request = { cloudMapNamespace: registry.namespace.id };
    const { status, skipped } = await runRequest(account, request);
    expect([status, resourcesIn(skipped), instancesIn(account, registry)]).toEqual(['ready', [registry.arn], []]);
    await runRequest(account, { ...request, override: 'delete-cloud-map-services' });
    expect(account.cloudMap.registries.size).toBe(0);
  });
});

test('leftoversOnly takes only the orphans from a Cloud Map service', async () => {
  const account = await quickAccount();
  const registry = seedRegistry(account, { manual: 1, orphans: { cluster, service: 'gone', count: 1 } });
  seedShop(account, { registry: registry.arn });
  const { changes } = await runRequest(account, { cloudMapService: registry.id, leftoversOnly: true, dryRun: true });
  expect(resourcesIn(changes)).toEqual([`${registry.arn}/instance/${registry.instanceIds[1]}`]);
});

test("a Cloud Map instance of another region's task counts as live", async () => {
  const account = await quickAccount();
  const registry = seedRegistry(account, { orphans: { cluster, service: 'web', count: 1 } });
  const { instances } = account.cloudMap.registry(registry.id);
  for (const [id, attributes] of instances) instances.set(id, { ...attributes, REGION: 'eu-west-1' });
  await expectRefusal(account, { cloudMapService: registry.id }, [registry.arn]);
});

test('a Cloud Map service made after the request keeps its instances', async () => {
  const account = await quickAccount();
  const registry = seedRegistry(account, { manual: 1 });
  before(account, 'Deregister Cloud Map instances', () => {
    seed.recreateCloudMapService(account, registry.id, { manual: 1 });
  });
  const { skipped } = await runRequest(account, { cloudMapService: registry.id });
  expect([resourcesIn(skipped), writesIn(account)]).toEqual([[registry.arn], []]);
});

test('delete-cloud-map-services spares a service that is new, or that another account made', async () => {
  const account = await quickAccount();
  const own = seedRegistry(account);
  const add = (name, settings) => seed.seedCloudMapService(account, { namespace: own.namespace.id, name, ...settings });
  const [young, foreign] = [add('young', { ageSeconds: 10 }), add('foreign', {})];
  account.gates.push(async (_call, _operation, proceed) => {
    const answer = await proceed();
    const marked = (service) =>
      service.Id === foreign.id ? { ...service, CreatedByAccount: '999999999999' } : service;
    if (answer?.Services) return { ...answer, Services: answer.Services.map(marked) };
    return answer?.Service ? { Service: marked(answer.Service) } : answer;
  });
  const { changes, skipped } = await runRequest(account, {
    cloudMapNamespace: own.namespace.id,
    override: 'delete-cloud-map-services',
    requestedAt: new Date(account.clock.now() - 30_000).toISOString(),
    dryRun: true,
  });
  expect([resourcesIn(changes), resourcesIn(skipped)]).toEqual([[own.arn], [young.arn, foreign.arn].sort()]);
});
