import type { Account } from '../simulator/account';
import {
  type StuckAccount,
  seedCloudMapService,
  seedCluster,
  seedGroup,
  seedNamespace,
  seedSecurityGroup,
  seedService,
  seedTargetGroup,
} from '../simulator/scenarios';
import { CROWD, seedCrowd } from './crowd';

export interface Workload {
  readonly name: string;
  readonly services: number;
  readonly tasksPerService: number;
  /** This many of the services have a target group each. */
  readonly targetGroups: number;
  /** With none, tasks run on Fargate. Hosts are in one group behind a capacity provider, protected from scale-in. */
  readonly hosts: number;
  readonly cloudMapServices: number;
  readonly instancesPerCloudMapService: number;
  readonly emrClusters: number;
  /** The account also holds the `CROWD`. */
  readonly isCrowded?: boolean;
}

export const DELAY_SECONDS = 300;

const NOTHING = {
  services: 0,
  tasksPerService: 2,
  targetGroups: 0,
  hosts: 0,
  cloudMapServices: 0,
  instancesPerCloudMapService: 200,
  emrClusters: 0,
};

/** `large` is at scale 1. */
export function fleet(name: string, scale: number): Workload {
  return {
    name,
    services: 1000 * scale,
    tasksPerService: 10,
    targetGroups: 100 * scale,
    hosts: 500 * scale,
    cloudMapServices: 100 * scale,
    instancesPerCloudMapService: 20,
    emrClusters: 50 * scale,
  };
}

export const WORKLOADS: readonly Workload[] = [
  { ...NOTHING, name: 'fargate', services: 3, targetGroups: 3 },
  { ...NOTHING, name: 'crowded', services: 3, targetGroups: 3, isCrowded: true },
  { ...NOTHING, name: 'ec2', services: 20, targetGroups: 20, hosts: 10 },
  { ...NOTHING, name: 'cloud-map', cloudMapServices: 1 },
  { ...NOTHING, name: 'emr', services: 3, targetGroups: 3, emrClusters: 1 },
  fleet('large-tenth', 0.1),
  fleet('large', 1),
];

export function workloadNamed(name: string): Workload {
  const workload = WORKLOADS.find((one) => one.name === name);
  if (workload) return workload;
  throw new RangeError(`There is no workload "${name}". Choose from ${WORKLOADS.map((one) => one.name).join(', ')}.`);
}

/** A workload as it stands in an account. */
export interface Environment extends StuckAccount {
  readonly cluster: string;
  readonly services: readonly string[];
  readonly emrClusters: readonly string[];
}

/** Everything is named after the workload, so that differently named ones can share an account. */
export function seedWorkload(account: Account, workload: Workload, delaySeconds = DELAY_SECONDS): Environment {
  const { name: cluster, hosts } = workload;
  const names = (count: number, kind: string): string[] =>
    Array.from({ length: count }, (_, index) => `${cluster}-${kind}-${index}`);
  const oneFor = (count: number, kind: string): string[] => names(Math.min(1, count), kind);

  if (workload.isCrowded) seedCrowd(account, CROWD);
  const clusters = workload.services > 0 ? [seedCluster(account, { name: cluster }).name] : [];
  const securityGroups = clusters.map(() => seedSecurityGroup(account));
  const capacityProviders = oneFor(hosts, 'capacity');
  const [provider] = capacityProviders;
  const groups = oneFor(hosts, 'hosts');
  for (const name of groups) seedGroup(account, { cluster, name, count: hosts, protected: true, provider });
  const targetGroups = names(workload.targetGroups, 'targets').map(
    (name) => seedTargetGroup(account, { name, delaySeconds }).arn,
  );
  const services = names(workload.services, 'service');
  const common = { cluster, provider, count: workload.tasksPerService, securityGroup: securityGroups[0] };
  for (const [index, name] of services.entries()) {
    seedService(account, { ...common, name, targetGroup: targetGroups[index] });
  }

  // No rate is documented for an HTTP namespace. A DNS one may share Route 53's five requests a second.
  const namespaces = oneFor(workload.cloudMapServices, 'namespace').map(
    (name) => seedNamespace(account, { name, type: 'HTTP' }).id,
  );
  const cloudMapServices = namespaces.flatMap((namespace) =>
    names(workload.cloudMapServices, 'registry').map(
      (name) => seedCloudMapService(account, { namespace, name, manual: workload.instancesPerCloudMapService }).id,
    ),
  );

  const emrSecurityConfigurations = oneFor(workload.emrClusters, 'encryption');
  const emrClusters = names(workload.emrClusters, 'emr').map((name) =>
    account.emr.addCluster({ name, securityConfiguration: emrSecurityConfigurations[0] }),
  );
  return {
    cluster,
    clusters,
    services,
    securityGroups,
    capacityProviders,
    groups,
    namespaces,
    cloudMapServices,
    emrClusters,
    emrSecurityConfigurations,
  };
}

export function requestFor(environment: Environment): Record<string, readonly string[]> {
  const targets = {
    cluster: environment.clusters,
    cloudMapNamespace: environment.namespaces,
    emrCluster: environment.emrClusters,
    emrSecurityConfiguration: environment.emrSecurityConfigurations,
  };
  return Object.fromEntries(Object.entries(targets).filter(([, ids]) => ids.length > 0));
}
