import {
  GetOperationCommand,
  ListInstancesCommand,
  ListOperationsCommand,
  type Operation,
  type OperationFilter,
  type OperationStatus,
} from '@aws-sdk/client-servicediscovery';
import { arnIn, gather, ignoring, isDenied, listAll, nameOf, parseArn, present } from '../../../aws';
import { type Reader, readOnce } from '../../../engine';
import { serviceArnIn } from '../../ecs';
import { CLOUD_MAP, CLOUD_MAP_GONE, type CloudMapService } from './services';

export interface CloudMapInstance {
  /** Instances have no ARN, so this is their service's with the id added. */
  readonly resource: string;
  readonly id: string;
  readonly address?: string;
  /** The ECS service that stamped it. https://github.com/hashicorp/terraform-provider-aws/issues/4853 */
  readonly origin?: { readonly cluster: string; readonly service: string };
  /** Its task is in an account or region that the run cannot see. */
  readonly remote: boolean;
}

const PENDING: OperationStatus[] = ['SUBMITTED', 'PENDING'];

// Cloud Map filters after paging, so each service's listing pages through the operations of the whole account.
// https://docs.aws.amazon.com/cloud-map/latest/api/API_ListOperations.html
const anyPending = readOnce(async (reader: Reader) => (await pendingOperationsOf(reader)).length > 0);

/** Those of one service, or of all. */
export function pendingOperationsOf(reader: Reader, id?: string): Promise<string[]> {
  return operationIds(reader, PENDING, id);
}

/** Operations are read first: one that ends between the two reads then costs another look, and is not missed. */
export const contentsOf = readOnce(async (reader: Reader, arn: string, id: string) => {
  const pending = (await anyPending(reader)) ? await pendingOperationsOf(reader, id) : [];
  return { instances: await cloudMapInstancesIn(reader, arn, id), pendingOperations: pending.length };
});

export async function cloudMapInstancesIn(reader: Reader, arn: string, id: string): Promise<CloudMapInstance[]> {
  const { home } = reader;
  const listing = listAll(reader, CLOUD_MAP, new ListInstancesCommand({ ServiceId: id }), 'Instances');
  return ((await ignoring(CLOUD_MAP_GONE, listing)) ?? []).map(({ Id, Attributes = {}, CreatedByAccount }) => {
    const { ECS_CLUSTER_NAME, ECS_SERVICE_NAME, AWS_INSTANCE_IPV4, REGION = home.region } = Attributes;
    const cluster = ECS_CLUSTER_NAME && arnIn(home, 'ecs', `cluster/${nameOf(ECS_CLUSTER_NAME)}`);
    return {
      resource: `${arn}/instance/${Id}`,
      id: present(Id, 'Id'),
      address: AWS_INSTANCE_IPV4,
      origin: cluster && ECS_SERVICE_NAME ? { cluster, service: serviceArnIn(cluster, ECS_SERVICE_NAME) } : undefined,
      remote: (Boolean(cluster) && REGION !== home.region) || (CreatedByAccount ?? home.account) !== home.account,
    };
  });
}

/** Only these say why an instance stays. A caller who may not read them sees it stay, and sends it again. */
export async function failedDeregistrations(
  reader: Reader,
  { arn, id }: CloudMapService,
  since: number,
): Promise<Operation[]> {
  const OwnerAccount = parseArn(id) && parseArn(arn)?.account;
  return gather(await operationIds(reader, ['FAIL'], id), async (OperationId) => {
    const get = reader.aws.of(CLOUD_MAP).send(new GetOperationCommand({ OperationId, OwnerAccount }));
    const answer = await get.catch((error: unknown) => (isDenied(error) ? undefined : Promise.reject(error)));
    const Operation = answer?.Operation;
    return Operation?.Type === 'DEREGISTER_INSTANCE' && Number(Operation.CreateDate) >= since ? [Operation] : [];
  });
}

async function operationIds(reader: Reader, statuses: OperationStatus[], id?: string): Promise<string[]> {
  const ofService: OperationFilter[] = id ? [{ Name: 'SERVICE_ID', Condition: 'EQ', Values: [nameOf(id)] }] : [];
  const Filters: OperationFilter[] = [...ofService, { Name: 'STATUS', Condition: 'IN', Values: statuses }];
  const operations = await listAll(reader, CLOUD_MAP, new ListOperationsCommand({ Filters }), 'Operations');
  return operations.map(({ Id }) => present(Id, 'Id'));
}
