import type { Account } from '../simulator/account';
import type { Operation } from '../simulator/core/operation';
import type { Workload } from './workloads';

const EMR_IDS_PER_CALL = 10;

/**
 * The critical path for a caller that knows every resource, never polls and has no limit on concurrent calls. It keeps
 * two rules: containers get their stop time before their host goes, and nothing changes until each EMR cluster's
 * protection has been read. The account supplies only its durations and buckets.
 */
export function floorSeconds(workload: Workload, account: Account): number {
  const { durations, ecs, emr, loadBalancing, cloudMap } = account;
  const { services, targetGroups, hosts, emrClusters } = workload;
  const sending = (calls: number, operation?: Operation): number => {
    const { burst = calls, refillPerSecond = 1 } = operation?.bucket ?? {};
    return calls === 0 ? 0 : Math.max(0, calls - burst) / refillPerSecond + durations.apiCall;
  };
  const path = (count: number, seconds: number): number => (count > 0 ? seconds : 0);

  // Services with no target group go while the others' delays are being lowered.
  const lastDelete = Math.max(
    sending(services, ecs.operations.DeleteService),
    sending(targetGroups, loadBalancing.operations.ModifyTargetGroupAttributes) + durations.apiCall,
  );
  const containersGone = lastDelete + durations.taskStop;
  const tasksGone = containersGone + durations.interfaceRemoval;
  const instances = workload.cloudMapServices * workload.instancesPerCloudMapService;
  const terminations = Math.ceil(emrClusters / EMR_IDS_PER_CALL);
  const longest = Math.max(
    path(services, tasksGone),
    path(hosts, containersGone + durations.apiCall + durations.instanceTermination),
    path(hosts, tasksGone + durations.apiCall + durations.attachmentUpdate),
    path(instances, sending(instances, cloudMap.operations.DeregisterInstance) + durations.cloudMapOperation),
    path(emrClusters, sending(terminations, emr.operations.TerminateJobFlows) + durations.emrTermination),
  );
  return sending(emrClusters, emr.operations.DescribeCluster) + longest;
}

export function targetSeconds(floor: number): number {
  return Math.max(1.1 * floor, floor + 5);
}

/** With every duration halved or doubled. */
export function looseTargetSeconds(floor: number): number {
  return Math.max(1.15 * floor, floor + 10);
}
