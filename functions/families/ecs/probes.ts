import { nameOf } from '../../aws';
import type { Cue, Probe } from '../../engine';
import { serviceArnIn } from './arns';
import { clusterAt, interfacesAmong, isAlive, scalingGroupsNamed, servicesAt, tasksNamed } from './inventory';

export const PROBES = {
  containers: async (reader, ids, cluster) => (await tasksNamed(reader, cluster, ids)).some(isAlive),
  tasks: async (reader, ids, cluster) => (await tasksNamed(reader, cluster, ids)).some(({ finished }) => !finished),
  taskInterfaces: async (reader, ids) => (await interfacesAmong(reader, ids)).length > 0,
  services: async (reader, names, cluster) => {
    const keys = names.map((name) => serviceArnIn(cluster, name));
    return (await servicesAt(reader, keys)).some(({ status }) => status === 'DRAINING');
  },
  attachments: async (reader, _names, cluster) => (await clusterAt(reader, cluster))?.updating ?? false,
  async members(reader, ids, name) {
    const [group] = await scalingGroupsNamed(reader, [name]);
    // One that a lifecycle hook holds may need the run.
    const isHeld = group?.members.some(({ state }) => state.includes(':Wait') || state.endsWith('Retained'));
    return !isHeld && Boolean(group?.members.some(({ id }) => ids.includes(id)));
  },
} satisfies Record<string, Probe>;

export function cueFor(probe: keyof typeof PROBES, within: string | undefined, resource: string): Cue {
  return { probe, within, key: nameOf(resource) };
}
