import { eachOf } from '../../../aws';
import { unique } from '../../../collections';
import type { Reader } from '../../../engine';
import { hostsIn, servicesIn, tasksIn } from '../inventory';
import { delayOf } from '../target-groups/delays';
import { targetsIn } from '../target-groups/links';

/** The slow reads of a large cluster. None depends on the scope, so the look that follows finds them made. */
export function readContents(reader: Reader, clusters: readonly string[]): Promise<void> {
  const targetGroupsOf = async (cluster: string): Promise<void> => {
    const arns = unique((await servicesIn(reader, cluster)).flatMap(({ targetGroups }) => targetGroups));
    await eachOf(arns, (arn) => Promise.allSettled([targetsIn(reader, arn), delayOf(reader, arn)]));
  };
  return eachOf(clusters, (one) =>
    Promise.allSettled([targetGroupsOf(one), tasksIn(reader, one), hostsIn(reader, one)]),
  );
}
