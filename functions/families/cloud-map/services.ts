import { DeleteServiceCommand } from '@aws-sdk/client-servicediscovery';
import { writesOn } from '../../aws';
import { act, findEach, type Look, leftBlocking, notYet, type Survey } from '../../engine';
import { contentsOf } from './inventory/instances';
import { CLOUD_MAP } from './inventory/services';
import { type ScopedCloudMapService, scopedCloudMapServices, touchesOf } from './scope';

async function unowned(look: Look): Promise<ScopedCloudMapService[]> {
  if (look.scope.targets.namespaces.length === 0) return [];
  return (await scopedCloudMapServices(look)).filter(({ reach, spared }) => reach === 'namespace' && !spared);
}

// A namespace cannot be deleted while it has services, even empty ones.
// https://docs.aws.amazon.com/goto/WebAPI/servicediscovery-2017-03-14/DeleteNamespace
export const cloudMapServices: Survey = {
  writes: writesOn('service/*', 'servicediscovery:DeleteService'),
  find: findEach(unowned, async (look, service) => {
    const { arn, id, name, within } = service;
    if (look.request.keepServices || !look.request.override.includes('delete-cloud-map-services')) {
      const reason = `The Cloud Map service ${name} is emptied but not deleted, and blocks its namespace. The override delete-cloud-map-services deletes it.`;
      return leftBlocking(arn, reason);
    }
    const { instances, pendingOperations } = await contentsOf(look, arn, id);
    const notEmpty = notYet(arn, 'The Cloud Map service is not empty yet.', {
      holdsStep: pendingOperations > 0,
      cue: { probe: 'operations', key: id },
    });
    return act({
      changes: [{ resource: arn, action: 'delete-cloud-map-service', within }],
      touches: await touchesOf(look, service),
      heldBy: instances.length + pendingOperations > 0 ? notEmpty : undefined,
      apply: () => look.aws.of(CLOUD_MAP).send(new DeleteServiceCommand({ Id: id })),
    });
  }),
};
