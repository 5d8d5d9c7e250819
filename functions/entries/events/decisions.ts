import { gather, NotYetError, nameOf, parseArn, type Tagged, type Tags, tagsFrom } from '../../aws';
import { unique } from '../../collections';
import type { Reader } from '../../engine';
import {
  CLOUD_MAP_SERVICE,
  type CloudMapService,
  cloudMapServiceAt,
  contentsOf,
  namespaceAt,
} from '../../families/cloud-map';
import { CLUSTER, clusterAt, clusterOfService, serviceArnIn, serviceNameOf, servicesAt } from '../../families/ecs';
import { checkedId } from '../../request';
import { CLOUD_MAP_SOURCE, ECS_SOURCE, IN_USE, type TrailRecord } from './trail-record';

/** What a run is to clear up after, or why there will be no run. */
export type Decision =
  { readonly service: string } | { readonly cloudMapService: string } | { readonly ignored: string };

const AUTO_TAG = 'predestroy:auto';

function optsIn(resource: { readonly tags: Tags } | undefined): boolean {
  return resource?.tags[AUTO_TAG]?.toLowerCase() === 'true';
}

/** By its own tag or by its cluster's, for as long as ECS remembers either. */
async function serviceOptsIn(reader: Reader, arn: string): Promise<boolean> {
  const [services, cluster] = await Promise.all([servicesAt(reader, [arn]), clusterAt(reader, clusterOfService(arn))]);
  return [...services, cluster].some(optsIn);
}

export async function decide(reader: Reader, record: TrailRecord): Promise<Decision> {
  const { eventSource, eventName } = record;
  if (eventName === 'DeleteService' && eventSource === ECS_SOURCE) return afterEcsDelete(reader, record);
  if (eventName === 'DeleteService' && eventSource === CLOUD_MAP_SOURCE) return afterCloudMapDelete(reader, record);
  return { ignored: `${eventName} of ${eventSource} is not a call that predestroy follows.` };
}

async function afterEcsDelete(reader: Reader, record: TrailRecord): Promise<Decision> {
  // Acting on a denied call would give its caller what IAM had refused.
  if (record.errorCode) return { ignored: `The call failed with ${record.errorCode}.` };
  const arn = deletedService(reader, record);
  const [service] = await servicesAt(reader, [arn]);
  // A new service gets the old one's ARN. The event's time is rounded down, so this errs towards leaving it alone.
  if (service && service.createdAt >= Date.parse(record.eventTime)) return { ignored: `${arn} was created again.` };
  const recordedTags = record.responseElements?.service?.tags;
  if (!optsIn({ tags: tagsFrom(recordedTags) }) && !(await serviceOptsIn(reader, arn))) {
    if (!recordedTags && !service) {
      return { ignored: `ECS has forgotten ${arn} and its tags, and its cluster is not tagged ${AUTO_TAG}=true.` };
    }
    return { ignored: `Neither ${arn} nor its cluster is tagged ${AUTO_TAG}=true.` };
  }
  // The event has outrun ECS's own reads. Lambda tries a failed event again a minute later.
  if (service?.status === 'ACTIVE') throw new NotYetError(`ECS still shows ${arn} as ACTIVE.`);
  return { service: arn };
}

function deletedService({ home }: Reader, { requestParameters: asked, responseElements }: TrailRecord): string {
  const answered = responseElements?.service;
  const written = answered?.serviceArn ?? asked?.service;
  if (!written) throw new Error('The CloudTrail record does not say which service was deleted.');
  const named = answered?.clusterArn ?? asked?.cluster;
  const cluster = named || (serviceNameOf(written, home, 'service').cluster ?? 'default');
  return serviceArnIn(checkedId(CLUSTER, cluster, home, 'cluster'), nameOf(written));
}

async function afterCloudMapDelete(reader: Reader, record: TrailRecord): Promise<Decision> {
  if (!record.errorCode?.startsWith(IN_USE)) return { ignored: `The call was not refused with ${IN_USE}.` };
  // The API's member is `Id`, and CloudTrail is documented to lower its first letter.
  const id = record.requestParameters?.id ?? record.requestParameters?.Id;
  if (!id) throw new Error('The CloudTrail record does not say which Cloud Map service was to be deleted.');
  if ((parseArn(id) ?? reader.home).account !== reader.home.account) return { ignored: `${id} is another account's.` };
  const arn = checkedId(CLOUD_MAP_SERVICE, id, reader.home, 'cloudMapService');
  const target = await cloudMapServiceAt(reader, arn);
  if (!target) return { ignored: `${arn} is gone.` };
  if (target.createdAt >= Date.parse(record.eventTime)) return { ignored: `${arn} was created again.` };
  if (await cloudMapOptsIn(reader, target)) return { cloudMapService: arn };
  return { ignored: `Neither ${arn} nor every ECS service with instances in it is tagged ${AUTO_TAG}=true.` };
}

/** A run removes the orphans of every ECS service there, so one service's tag does not speak for another's. */
async function cloudMapOptsIn(reader: Reader, target: CloudMapService & Tagged): Promise<boolean> {
  if (optsIn(target) || optsIn(await namespaceAt(reader, target.namespace))) return true;
  const { instances } = await contentsOf(reader, target.arn, target.id);
  const services = unique(instances.flatMap(({ origin, remote }) => (origin && !remote ? origin.service : [])));
  const consents = await gather(services, (service) => serviceOptsIn(reader, service));
  return consents.length > 0 && consents.every(Boolean);
}
