import type { Account } from '../simulator/account';
import { seedCluster, seedService, seedTargetGroup } from '../simulator/scenarios';

/** Other people's work, none of which has to do with the target. */
export interface Crowd {
  /** Each has two services, one of them behind a target group. */
  readonly clusters: number;
  readonly schedules: number;
  readonly buses: number;
}

export const CROWD: Crowd = { clusters: 1000, schedules: 500, buses: 100 };

export function seedCrowd(account: Account, { clusters, schedules, buses }: Crowd): void {
  const { eventBridge, scheduler } = account;
  const names = (count: number): string[] => Array.from({ length: count }, (_, index) => `neighbour-${index}`);
  for (const name of names(clusters)) {
    seedCluster(account, { name });
    seedService(account, { cluster: name, name: 'web', targetGroup: seedTargetGroup(account, { name }).arn });
    seedService(account, { cluster: name, name: 'worker' });
  }
  // A listing does not show where such a schedule starts its tasks.
  const target = scheduler.universalEcsTarget({ Cluster: 'neighbour-0', TaskDefinition: 'job:1' });
  for (const name of names(schedules)) scheduler.addSchedule({ name, target, schedule: 'rate(1 day)' });
  const targets = [eventBridge.ecsTarget('neighbour-0', 'job:1')];
  for (const bus of names(buses)) eventBridge.addRule({ name: 'job', bus, pattern: { source: ['orders'] }, targets });
}
