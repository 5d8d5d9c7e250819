import { DescribeTargetHealthCommand } from '@aws-sdk/client-elastic-load-balancing-v2';
import { arnsOf, gather, ignoring } from '../../../aws';
import { unique } from '../../../collections';
import { givesUp, type Look, lossOf, type Reader, readOnce } from '../../../engine';
import { LOAD_BALANCING } from '../apis';
import { hostsIn, type Service, servicesIn, tasksIn } from '../inventory';
import { type Link, type Linked, type LinkSource, merged, ownersOf } from '../scope';

/**
 * The deregistration delay applies to every target of a group, so one with any other target is left out. So is one that
 * another service of the same cluster names, since tasks that share a host are registered under the same id.
 */
export async function linkTargetGroups(look: Look, { services, earlier }: LinkSource): Promise<Linked<Link>> {
  const candidates = merged([
    ...services.flatMap((service) => service.targetGroups.map((arn) => ({ arn, owners: ownersOf(service) }))),
    ...earlier(({ targetGroups }) => targetGroups),
  ]);
  if (candidates.length === 0) return { links: [], skipped: [] };
  return unshared(look, candidates, services).catch((error: unknown) => {
    if (!givesUp(look, error)) throw error;
    const loss = 'Its deregistration delay is left as it is, since who else uses it cannot be told.';
    return { links: [], skipped: candidates.map(({ arn }) => lossOf({ resource: arn, loss }, error)) };
  });
}

async function unshared(look: Look, candidates: readonly Link[], services: readonly Service[]): Promise<Linked<Link>> {
  const ours = new Set(arnsOf(services));
  const clusters = unique(services.map(({ cluster }) => cluster));
  const [nearby, addresses, registered] = await Promise.all([
    gather(clusters, (cluster) => servicesIn(look, cluster)),
    addressesOf(look, services),
    gather(candidates, async ({ arn }) => [await targetsIn(look, arn)]),
  ]);
  const whyLeft = ({ arn }: Link, index: number): string | undefined => {
    if (look.scope.retained.includes(arn)) return 'Its stack retains it';
    const neighbour = nearby.find(
      (one) => !ours.has(one.arn) && one.status !== 'INACTIVE' && one.targetGroups.includes(arn),
    );
    if (neighbour) return `It also serves ${neighbour.arn}`;
    // A stopped task's address may be another's by now.
    const stranger = registered[index]?.find(
      ({ id, isDraining }) => !(isDraining ? addresses.ever : addresses.now).has(id),
    );
    return stranger && `It also serves the target ${stranger.id}`;
  };
  const judged = candidates.map((link, index) => ({ link, why: whyLeft(link, index) }));
  return {
    links: judged.filter(({ why }) => !why).map(({ link }) => link),
    skipped: judged.flatMap(({ link, why }) =>
      why ? { resource: link.arn, reason: `${why}, so its deregistration delay is left as it is.`, blocks: false } : [],
    ),
  };
}

interface Target {
  readonly id: string;
  readonly isDraining: boolean;
}

export const targetsIn = readOnce(async ({ aws }: Reader, TargetGroupArn: string): Promise<Target[]> => {
  const describe = aws.of(LOAD_BALANCING).send(new DescribeTargetHealthCommand({ TargetGroupArn }));
  const { TargetHealthDescriptions = [] } = (await ignoring(/^TargetGroupNotFound/, describe)) ?? {};
  return TargetHealthDescriptions.flatMap(({ Target, TargetHealth }) =>
    Target?.Id ? { id: Target.Id, isDraining: /draining$/.test(TargetHealth?.State ?? '') } : [],
  );
});

/** A task is registered by its own address, or by its host's instance id. */
async function addressesOf(
  reader: Reader,
  services: readonly Service[],
): Promise<Record<'now' | 'ever', Set<string | undefined>>> {
  const keys = new Set(arnsOf(services));
  const own = await gather(unique(services.map(({ cluster }) => cluster)), async (cluster) => {
    const [tasks, hosts] = await Promise.all([tasksIn(reader, cluster), hostsIn(reader, cluster)]);
    const instanceIds = new Map(hosts.map(({ arn, instanceId }) => [arn, instanceId]));
    return tasks
      .filter(({ service = '' }) => keys.has(service))
      .map(({ address, host = '', finished }) => ({ ids: [address, instanceIds.get(host)], finished }));
  });
  const current = own.filter(({ finished }) => !finished);
  return { now: new Set(current.flatMap(({ ids }) => ids)), ever: new Set(own.flatMap(({ ids }) => ids)) };
}
