import { actionsOf } from '../../aws';
import type { Family } from '../../engine';
import { WORK_READS, wholeClusters } from '../ecs';
import { leftoverBalancers, leftoverTargetGroups } from './balancers';
import { contract } from './contract';
import { endpoints } from './endpoints';
import { functionPlacement, functionsInVpc } from './functions';
import { interfaces, PROBES } from './interfaces';
import { unlessKept } from './keep-services';
import { leftoverGroups } from './leftover-groups';
import { groupRule } from './rule-setting';
import { rules } from './rules';
import { freezeInterfaces } from './scope';
import { LOCATORS, networkTargets, undeletable } from './targets';
import { vpcParts } from './vpc-parts';

export { contract };

export const family: Family = {
  contract,
  reads: [
    ...actionsOf('ec2', 'DescribeVpcs', 'DescribeSubnets', 'DescribeSecurityGroups', 'DescribeSecurityGroupRules'),
    ...actionsOf(
      'ec2',
      'DescribeNetworkInterfaces',
      'DescribeInstances',
      'DescribeNatGateways',
      'DescribeVpcEndpoints',
    ),
    ...actionsOf('lambda', 'ListFunctions', 'GetFunctionConfiguration', 'ListTags'),
    ...actionsOf('elasticloadbalancing', 'DescribeLoadBalancers', 'DescribeLoadBalancerAttributes'),
    ...actionsOf('elasticloadbalancing', 'DescribeTargetGroups', 'DescribeTags'),
    ...WORK_READS,
    ...actionsOf('ecs', 'ListContainerInstances', 'DescribeContainerInstances', 'DescribeCapacityProviders'),
    ...actionsOf('elasticmapreduce', 'DescribeCluster', 'ListClusters'),
    'autoscaling:DescribeAutoScalingGroups',
    'eks:DescribeCluster',
    'rds:DescribeDBInstances',
  ],
  locators: LOCATORS,
  freezeAfterSurveys: freezeInterfaces,
  guard: async (look) => ({ refusals: await undeletable(look) }),
  alwaysGuarded: async (look) => [...(await wholeClusters(look)), ...(await networkTargets(look))],
  guardedAtEnd: networkTargets,
  steps: [
    {
      id: 'release-functions',
      title: 'Take functions out of the VPC',
      phase: 'start',
      surveys: [unlessKept(functionsInVpc)],
    },
    {
      id: 'clear-network',
      title: 'Clear the network',
      phase: 'release',
      surveys: [leftoverBalancers, endpoints, interfaces, rules, leftoverGroups, leftoverTargetGroups].map(unlessKept),
    },
  ],
  checks: [vpcParts],
  probes: PROBES,
  settings: [groupRule, functionPlacement],
};
