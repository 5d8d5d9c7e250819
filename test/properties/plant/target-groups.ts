import { seedTargetGroup } from '../../../simulator/scenarios';
import { standingOf } from '../ledger';
import { isProtected, tagsOf } from '../marks';
import type { Scenario } from '../scenario';
import type { Site } from './site';

export interface PlantedTargetGroup {
  readonly spec: Scenario['targetGroups'][number];
  readonly arn: string;
  readonly users: { cluster: string; doomed: boolean; live: boolean; draining?: boolean }[];
}

export function plantTargetGroups({ account, ledger, scenario }: Site): PlantedTargetGroup[] {
  ledger.from('outside');
  return scenario.targetGroups.map((spec, index) => {
    const { arn } = seedTargetGroup(account, { name: `web-${index}`, delaySeconds: spec.delay, tags: tagsOf(spec) });
    return { spec, arn, users: [] };
  });
}

export function judgeTargetGroup({ ledger, scenario }: Site, { spec, arn, users }: PlantedTargetGroup): void {
  const ours = users.filter(({ doomed }) => doomed);
  // A deleted service is a user only until its last target has drained.
  const others = users.filter(({ doomed, draining }) => !doomed && !draining);
  // One with no task has no target, so the group cannot tell of it. Only its cluster can.
  const isSeen = ({ live, cluster }) => live || ours.some((one) => one.cluster === cluster);
  const inside = ours.length > 0 && !others.some(isSeen);
  ledger.standings.set(arn, standingOf(inside));
  const isLowered = spec.delay > (scenario.connectionDrainSeconds ?? 0) && ours.some(({ live }) => live);
  if (isProtected(spec)) ledger.keep(arn, { surely: isLowered && ours.length === users.length, perhaps: inside });
}
