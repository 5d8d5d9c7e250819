import { actionsOf, gather } from '../../aws';
import { type Family, oneByOne } from '../../engine';
import { WORK_READS, wholeClusters } from '../ecs';
import { contract } from './contract';
import { cloudMapInstances } from './instances';
import { pendingOperationsOf } from './inventory/instances';
import { allCloudMapServices, cloudMapServiceAt, namespaceAt } from './inventory/services';
import { linkCloudMapServices } from './links';
import { byIdOrName } from './names';
import { cloudMapServices } from './services';

const locators = {
  cloudMapServices: {
    find: oneByOne(cloudMapServiceAt),
    expand: byIdOrName('cloudMapServices'),
    all: allCloudMapServices,
    // A target namespace answers for the services in it, named or not.
    needingTag: (look, found) =>
      gather(found, async (target) => {
        const namespace = (await cloudMapServiceAt(look, target.id))?.namespace ?? '';
        return target.stack || look.scope.targets.namespaces.includes(namespace) ? [] : [target];
      }),
  },
  namespaces: { find: oneByOne(namespaceAt), expand: byIdOrName('namespaces') },
} satisfies Family['locators'];

export const family: Family = {
  contract,
  reads: [
    ...actionsOf('servicediscovery', 'GetService', 'GetNamespace', 'ListServices', 'ListTagsForResource'),
    ...actionsOf('servicediscovery', 'ListInstances', 'ListOperations', 'GetOperation'),
    ...WORK_READS,
  ],
  planReads: ['servicediscovery:ListNamespaces'],
  locators,
  freeze: async (look) => ({ registries: await linkCloudMapServices(look) }),
  isLinked: ({ registries = [] }) => registries.length > 0,
  alwaysGuarded: wholeClusters,
  guardedAtEnd: (look) =>
    gather(['cloudMapServices', 'namespaces'] as const, (kind) => locators[kind].find(look, look.scope.targets[kind])),
  probes: { operations: async (reader, ids) => (await pendingOperationsOf(reader, ids.at(-1))).length > 0 },
  steps: [
    {
      id: 'deregister-instances',
      title: 'Deregister Cloud Map instances',
      phase: 'stop',
      surveys: [cloudMapInstances, cloudMapServices],
    },
  ],
};
