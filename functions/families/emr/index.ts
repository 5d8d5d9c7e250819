import { DescribeSecurityConfigurationCommand } from '@aws-sdk/client-emr';
import { actionsOf, arnsOf, ignoring } from '../../aws';
import { type Family, oneByOne } from '../../engine';
import { wholeClusters } from '../ecs';
import { contract } from './contract';
import { activeEmrClusters, EMR, emrClustersAt } from './inventory';
import { doomedEmrClusters, linkEmrClusters } from './scope';
import { emrSecurityConfigurations } from './security-configurations';
import {
  emrClusters,
  emrRunning,
  emrTerminating,
  emrTerminationProtection,
  terminationProtection,
} from './termination';

export { isFinal } from './inventory';
export { contract, doomedEmrClusters };

export const family: Family = {
  contract,
  reads: [...actionsOf('elasticmapreduce', 'DescribeCluster', 'ListClusters'), 'ecs:DescribeClusters'],
  planReads: ['elasticmapreduce:DescribeSecurityConfiguration'],
  locators: {
    emrClusters: {
      find: emrClustersAt,
      all: async (reader) => emrClustersAt(reader, arnsOf(await activeEmrClusters(reader))),
    },
    securityConfigurations: {
      find: oneByOne(async ({ aws }, Name) => {
        const describe = aws.of(EMR).send(new DescribeSecurityConfigurationCommand({ Name }));
        return (await ignoring(/^InvalidRequest.* does not exist/, describe)) && { arn: Name, tags: {} };
      }),
      // It cannot be tagged, so the clusters that would be terminated for it answer in its place.
      needingTag: async ({ scope: { emrClusters = [], targets } }) =>
        emrClusters.filter(({ arn }) => !targets.emrClusters.includes(arn)),
    },
  },
  freeze: linkEmrClusters,
  alwaysGuarded: wholeClusters,
  steps: [
    {
      id: 'start-emr-termination',
      title: 'Start EMR termination',
      phase: 'start',
      surveys: [emrTerminationProtection, emrRunning],
    },
    { id: 'wait-for-emr', title: 'Wait for EMR TERMINATED', phase: 'release', surveys: [emrTerminating] },
  ],
  checks: [emrSecurityConfigurations],
  probes: { emrClusters },
  settings: [terminationProtection],
};
