import { SetTerminationProtectionCommand, TerminateJobFlowsCommand } from '@aws-sdk/client-emr';
import { arnsOf, batchesOf, nameOf, writesOn } from '../../aws';
import { act, changeSetting, notYet, type Probe, refuse, type Setting, type Survey } from '../../engine';
import { commandLine } from '../../text';
import { EMR, emrClusterAt, isEnding } from './inventory';
import { doomedEmrClusters } from './scope';

export const terminationProtection: Setting<string, boolean> = {
  writes: writesOn('cluster/*', 'elasticmapreduce:SetTerminationProtection'),
  name: 'emr-termination-protection',
  async read(reader, arn) {
    const cluster = await emrClusterAt(reader, arn);
    return cluster && !isEnding(cluster) ? { value: cluster.protected, touches: [cluster] } : undefined;
  },
  write: ({ aws }, arn, TerminationProtected) =>
    aws.of(EMR).send(new SetTerminationProtectionCommand({ JobFlowIds: [nameOf(arn)], TerminationProtected })),
};

export const emrTerminationProtection: Survey = {
  writes: terminationProtection.writes,
  async find(look) {
    const clusters = (await doomedEmrClusters(look)).filter((cluster) => cluster.protected && !isEnding(cluster));
    return clusters.flatMap((cluster) => {
      const { arn: resource, securityConfiguration } = cluster;
      const change = { resource, action: 'lift-termination-protection', from: true, to: false } as const;
      // A listing does not show protection, so a cluster brought up to date from one still seems to have it.
      if (look.history.made(change)) return [];
      if (look.request.override.includes('emr-termination-protection')) {
        const owners = [resource, securityConfiguration ?? []].flat();
        return changeSetting(look, terminationProtection, { ...change, locator: resource, owners, touches: [cluster] });
      }
      const lift = commandLine`aws emr modify-cluster-attributes --no-termination-protected --cluster-id ${nameOf(resource)}`;
      const remedy = `Add the override emr-termination-protection, or run: ${lift}`;
      return refuse({ resource, reason: 'The EMR cluster has termination protection.', remedy });
    });
  },
};

export const emrRunning: Survey = {
  writes: writesOn('cluster/*', 'elasticmapreduce:TerminateJobFlows'),
  async find(look) {
    const running = (await doomedEmrClusters(look)).filter((cluster) => !isEnding(cluster));
    // If EMR refuses a batch for one member's sake, the next look sends those that still run.
    return batchesOf(10, running).map((batch) =>
      act({
        changes: batch.map(({ arn }) => ({ resource: arn, action: 'terminate-emr-cluster' })),
        touches: batch,
        apply: () => look.aws.of(EMR).send(new TerminateJobFlowsCommand({ JobFlowIds: arnsOf(batch).map(nameOf) })),
      }),
    );
  },
};

/** Not the SDK's waiter: it takes TERMINATED_WITH_ERRORS, which frees everything too, for a failure. */
export const emrTerminating: Survey = {
  async find(look) {
    const reason = 'The EMR cluster is still TERMINATING, which can take 20 minutes.';
    return (await doomedEmrClusters(look))
      .filter(({ state }) => state === 'TERMINATING')
      .map(({ arn }) => notYet(arn, reason, { holdsStep: true, cue: { probe: 'emrClusters', key: nameOf(arn) } }));
  },
};

/** One stands for all, since EMR describes one a second. */
export const emrClusters: Probe = async (reader, ids) =>
  (await emrClusterAt(reader, ids.at(-1) ?? ''))?.state === 'TERMINATING';
