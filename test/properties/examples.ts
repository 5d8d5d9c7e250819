import type { Scenario } from './scenario';

const DURATIONS = {
  taskStart: 2,
  taskStop: 5,
  interfaceRemoval: 2,
  instanceLaunch: 4,
  instanceTermination: 8,
  attachmentUpdate: 5,
  cloudMapOperation: 2,
  emrTermination: 12,
};

/** A written-out scenario: harsh, with the first cluster as its target and no fault, unless it says otherwise. */
export function example(parts: object): Scenario {
  const nothing = { clusters: [{ services: [] }], targetGroups: [], namespaces: [], emrClusters: [], faults: [] };
  const settings = { profile: 'harsh', seed: 1, durations: DURATIONS, target: { key: 'cluster', which: 0 } };
  return { ...nothing, ...settings, ...parts } as unknown as Scenario;
}

/** Every step has something to do, and the neighbour has a service of the same name. */
export const BUSY = {
  clusters: [
    {
      services: [{ count: 1, capacity: 0, targetGroup: 0, registry: 0, leavesOrphans: true, scaling: { alarm: true } }],
      groups: [{ count: 1, provider: 'managed', protected: true }],
    },
    { services: [{ count: 1, targetGroup: 1, registry: 0 }] },
  ],
  targetGroups: [{ delay: 7 }, { delay: 7 }],
  namespaces: [{ registries: [{}] }],
  emrClusters: [{}],
  secondTarget: { key: 'emrCluster', which: 0 },
};

/** What a small sample cannot be sure to meet. */
export const RARE: Readonly<Record<string, Scenario>> = {
  'a run that is out of time': example({ ...BUSY, faults: [{ kind: 'deadline', seconds: 2 }] }),
  'a read that is denied throughout': example({
    ...BUSY,
    profile: 'lenient',
    faults: [{ kind: 'denied-read', nth: 3 }],
  }),
  'a redeploy': example({ ...BUSY, faults: [{ kind: 'redeploy', afterMs: 500, which: 0 }] }),
  'a misspelt request': example({ flaw: 'misspelt dryRun' }),
  'a whole cluster': example({ target: { key: 'wholeCluster', which: 0 } }),
  'an EMR cluster alone': example({ emrClusters: [{}], target: { key: 'emrCluster', which: 0 } }),
  'a group by its name': example({
    clusters: [{ services: [], groups: [{ count: 1 }] }],
    target: { key: 'autoScalingGroup', which: 0 },
  }),
};

const SHARED_GROUP = { stack: 'root', count: 1, provider: 'unmanaged', sharedBy: 'hosts' };

/** Bugs that the soak has found, each cut down to what it needs. */
export const REGRESSIONS: Readonly<Record<string, Scenario>> = {
  "a rerun leaves a neighbour's host in a group whose provider it has detached": example({
    profile: 'lenient',
    seed: 707240,
    durations: {
      taskStart: 7,
      taskStop: 6,
      interfaceRemoval: 4,
      instanceLaunch: 3,
      instanceTermination: 8,
      attachmentUpdate: 8,
      cloudMapOperation: 8,
      emrTermination: 19,
    },
    clusters: [
      { services: [] },
      { services: [], groups: [{ stack: 'root', count: 0, provider: 'managed', sharedBy: 'hosts' }, { count: 1 }] },
    ],
    targetGroups: [],
    namespaces: [],
    emrClusters: [],
    target: { key: 'stack', which: 0 },
    override: ['rules-in-other-groups'],
    faults: [
      { kind: 'lambda-runs-twice', percent: 30, overlapping: true },
      { kind: 'two-runs', afterMs: 10295 },
    ],
    families: {
      network: {
        vpc: {},
        subnets: [{}, { stack: 'root' }],
        groups: [
          { stack: 'nested', rules: [{ names: 5 }, { names: 0, egress: true }] },
          { stack: 'retained', guard: 'excluded', rules: [{ names: 3 }] },
        ],
        tenants: [],
        guardDuty: { subnet: 5 },
      },
    },
    include: ['network'],
  }),
  'a late repeat of a detach is waited for, although reads lag': example({
    profile: 'harsh',
    seed: 137084,
    durations: {
      taskStart: 5,
      taskStop: 5,
      interfaceRemoval: 3,
      instanceLaunch: 2,
      instanceTermination: 4,
      attachmentUpdate: 6,
      cloudMapOperation: 6,
      emrTermination: 10,
    },
    clusters: [
      {
        services: [],
        groups: [{ count: 1, provider: 'bare name', warmPool: true }],
        launchers: [{ kind: 'universal schedule' }, { kind: 'rule on a bus' }],
      },
    ],
    targetGroups: [],
    namespaces: [],
    emrClusters: [],
    target: { key: 'securityGroup', which: 0 },
    secondTarget: { key: 'cluster', which: 0, byArn: true },
    override: ['rules-in-other-groups', 'unknown-interfaces'],
    mustExist: true,
    faults: [
      { kind: 'throttle', percent: 30 },
      { kind: 'two-runs', afterMs: 10008 },
    ],
    families: {
      network: {
        vpc: { stack: 'root' },
        subnets: [{ stack: 'root' }],
        groups: [
          { stack: 'root', rules: [{ names: 3, egress: true }] },
          { stack: 'root', rules: [] },
        ],
        tenants: [
          { kind: 'function', subnet: 2, group: 1, cluster: 1 },
          { kind: 'function', subnet: 0, group: 3, cluster: 5, stack: 'retained' },
          { kind: 'service', subnet: 5, group: 0, cluster: 0, stack: 'neighbour', pinned: 'version' },
        ],
        controller: { subnet: 1 },
      },
    },
    include: ['network'],
  }),
  'a second run leaves alone the shared group of a provider that the first one detached': example({
    clusters: [{ services: [], groups: [SHARED_GROUP] }, { services: [] }],
    target: { key: 'capacityProvider', which: 0 },
    rerunFirst: true,
  }),
  "a second run leaves alone a stack's group that also serves another cluster": example({
    clusters: [{ stack: 'root', services: [], groups: [SHARED_GROUP] }, { services: [] }],
    target: { key: 'stack', which: 0 },
    rerunFirst: true,
  }),
  "a second run leaves alone a stack's group whose only host is in another cluster": example({
    clusters: [{ services: [], groups: [{ ...SHARED_GROUP, count: 0 }] }, { services: [] }],
    target: { key: 'stack', which: 0 },
    rerunFirst: true,
  }),
  'keepServices is refused while a blue/green deployment is under way': example({
    clusters: [{ services: [{ kind: 'blue-green', count: 1 }] }],
    keepServices: true,
  }),
  'providers are detached from a cluster whose Managed Instances provider is being deleted': example({
    clusters: [
      {
        services: [{ count: 1, capacity: 0 }],
        groups: [{ count: 1, provider: 'managed' }],
        managedInstances: { daemon: true },
      },
    ],
  }),
  'a rerun waits for the detach that the first run began': example({
    durations: { ...DURATIONS, attachmentUpdate: 30 },
    clusters: [{ services: [], groups: [{ count: 0, provider: 'managed' }] }],
    target: { key: 'capacityProvider', which: 0 },
    faults: [{ kind: 'deadline', seconds: 15 }],
  }),
  'a schedule whose group is tagged self is refused before any write': example({
    clusters: [{ services: [], launchers: [{ kind: 'schedule', guard: 'self' }] }],
  }),
  'an empty page does not make a stack absent': example({
    target: { key: 'stack', which: 0 },
    faults: [{ kind: 'empty-page', percent: 80 }],
  }),
  'keepServices leaves the target group of an Express service alone': example({
    clusters: [{ services: [{ kind: 'express', count: 1 }] }],
    keepServices: true,
    rerunFirst: true,
  }),
  'the orphans of a service that became INACTIVE just before the run are deregistered': example({
    profile: 'lenient',
    clusters: [{ services: [{ count: 1, registry: 0, draining: true, leavesOrphans: true }] }],
    namespaces: [{ registries: [{}] }],
  }),
  "a just-deleted service's Service Connect orphans are found, though ECS no longer names their registry": example({
    profile: 'lenient',
    clusters: [{ services: [{ count: 1, connect: 0, draining: true, leavesOrphans: true }] }],
    namespaces: [{ registries: [{}] }],
  }),
  'a rerun by tags waits for the tasks of a service that the first run deleted': example({
    durations: { ...DURATIONS, taskStop: 20 },
    clusters: [{ services: [{ label: 'wanted', count: 1 }] }],
    target: { key: 'tags', which: 0 },
    faults: [{ kind: 'deadline', seconds: 8 }],
  }),
  "a missing service's cluster is still guarded": example({
    clusters: [{ guard: 'protect', services: [] }],
    target: { key: 'service', which: 0 },
  }),
};

/** The same, where the right outcome is `blocked`. */
export const HOPELESS: Readonly<Record<string, Scenario>> = {
  "a deleted service's stopping task is waited for, though a new service has taken the name": example({
    profile: 'lenient',
    clusters: [
      {
        services: [{ label: 'wanted', count: 1, capacity: 0 }],
        groups: [{ count: 1, provider: 'bare name', disconnected: true }],
      },
    ],
    target: { key: 'tags', which: 0 },
    faults: [{ kind: 'redeploy', afterMs: 1, which: 0, sameName: true }],
  }),
  'a service that is deployed while Verify only watches is spared by both of two runs': example({
    profile: 'lenient',
    durations: { taskStart: 1, taskStop: 7, interfaceRemoval: 2 },
    clusters: [{ services: [{ count: 1 }] }],
    target: { key: 'cluster', which: 0 },
    faults: [
      { kind: 'two-runs', afterMs: 6400 },
      { kind: 'redeploy', afterMs: 2951, which: 0, sameName: true },
    ],
  }),
  'keepServices waits for the tasks of a daemon service that was already deleted': example({
    profile: 'lenient',
    clusters: [
      { services: [{ kind: 'daemon', count: 1, draining: true }], groups: [{ count: 1, disconnected: true }] },
    ],
    target: { key: 'service', which: 0 },
    keepServices: true,
  }),
};
