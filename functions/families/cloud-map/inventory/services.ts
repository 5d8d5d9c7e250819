import {
  GetNamespaceCommand,
  GetServiceCommand,
  ListServicesCommand,
  ListTagsForResourceCommand,
  ServiceDiscoveryClient,
  type ServiceSummary,
} from '@aws-sdk/client-servicediscovery';
import { gather, ignoring, listAll, nameOf, parseArn, present, type Tagged, type Tags, tagsFrom } from '../../../aws';
import { type Reader, readOnce } from '../../../engine';

export const CLOUD_MAP = { client: ServiceDiscoveryClient, prefix: 'servicediscovery' };
export const CLOUD_MAP_GONE = /^(Service|Namespace|Resource)NotFound/;

export interface CloudMapService {
  readonly arn: string;
  /** What Cloud Map's calls take: the id, or the ARN in a namespace that another account shares. */
  readonly id: string;
  readonly name: string;
  readonly createdAt: number;
  readonly namespace: string;
  readonly madeByAnotherAccount: boolean;
}

/** A listing does not say which namespace a service is in. */
type ListedService = Omit<CloudMapService, 'namespace'>;

export const cloudMapServiceAt = readOnce(
  async (reader: Reader, arn: string): Promise<(CloudMapService & Tagged) | undefined> => {
    const get = reader.aws.of(CLOUD_MAP).send(new GetServiceCommand({ Id: idOf(reader, arn) }));
    const service = (await ignoring(CLOUD_MAP_GONE, get))?.Service;
    const tags = service && (await tagsAt(reader, arn));
    if (!service || !tags) return undefined;
    const namespace = arn.replace(/service\/.*/, `namespace/${service.NamespaceId}`);
    return { ...serviceFrom(reader, arn, service), namespace, tags };
  },
);

function serviceFrom(reader: Reader, arn: string, service: ServiceSummary): ListedService {
  return {
    arn,
    id: idOf(reader, arn),
    name: present(service.Name, 'Name'),
    createdAt: present(service.CreateDate, 'CreateDate').getTime(),
    madeByAnotherAccount: (service.CreatedByAccount ?? reader.home.account) !== reader.home.account,
  };
}

export const namespaceAt = readOnce(async (reader: Reader, arn: string): Promise<Tagged | undefined> => {
  if (!isOwn(reader, arn)) return { arn, tags: {} };
  const get = reader.aws.of(CLOUD_MAP).send(new GetNamespaceCommand({ Id: nameOf(arn) }));
  const tags = (await ignoring(CLOUD_MAP_GONE, get)) && (await tagsAt(reader, arn));
  return tags && { arn, tags };
});

/** Those of one namespace, or of the whole account. */
export async function cloudMapSummaries(reader: Reader, namespace?: string): Promise<ListedService[]> {
  const Filters = namespace ? [{ Name: 'NAMESPACE_ID' as const, Values: [nameOf(namespace)] }] : undefined;
  const services = await listAll(reader, CLOUD_MAP, new ListServicesCommand({ Filters }), 'Services');
  return services.map((service) => serviceFrom(reader, present(service.Arn, 'Arn'), service));
}

export async function allCloudMapServices(reader: Reader): Promise<Tagged[]> {
  return gather(await cloudMapSummaries(reader), ({ arn }) => cloudMapServiceAt(reader, arn));
}

/** Nothing in a namespace that another account shares can be tagged. */
export const tagsAt = readOnce(async (reader: Reader, ResourceARN: string): Promise<Tags | undefined> => {
  if (!isOwn(reader, ResourceARN)) return {};
  const list = reader.aws.of(CLOUD_MAP).send(new ListTagsForResourceCommand({ ResourceARN }));
  const answer = await ignoring(CLOUD_MAP_GONE, list);
  return answer && tagsFrom(answer.Tags);
});

function idOf(reader: Reader, arn: string): string {
  return isOwn(reader, arn) ? nameOf(arn) : arn;
}

function isOwn({ home }: Reader, arn: string): boolean {
  return parseArn(arn)?.account === home.account;
}
