import { DescribeNetworkInterfacesCommand, type NetworkInterface } from '@aws-sdk/client-ec2';
import { batchesOf, gather, listAll } from '../../../aws';
import type { Reader } from '../../../engine';
import { EC2 } from '../apis';

export function interfacesAmong(reader: Reader, ids: readonly string[]): Promise<NetworkInterface[]> {
  // A filter takes 200 values and, unlike a list of ids, does not fail on one that is gone.
  return gather(batchesOf(200, ids), (Values) => {
    const describe = new DescribeNetworkInterfacesCommand({ Filters: [{ Name: 'network-interface-id', Values }] });
    return listAll(reader, EC2, describe, 'NetworkInterfaces');
  });
}
