import { DeleteNetworkInterfaceCommand } from '@aws-sdk/client-ec2';
import { ignoring, nameOf, writesOn } from '../../aws';
import { groupBy } from '../../collections';
import {
  act,
  type Finding,
  type Look,
  leftBlocking,
  notYet,
  type Probe,
  refuse,
  type Survey,
  type Wait,
} from '../../engine';
import { command } from '../../text';
import { EC2 } from '../ecs';
import { interfacesWith } from './inventory/interfaces';
import { type Hold, holds } from './owners';
import { NOBODY } from './owners/owner';
import { targetsHeldBy } from './scope';

/** Says what holds each target, and deletes what has leaked. It never detaches an interface. */
export const interfaces: Survey = {
  writes: writesOn('network-interface/*', 'ec2:DeleteNetworkInterface'),
  async find(look) {
    const all = await holds(look);
    const alike = groupBy(all, ({ target, fate, whose, key = whose }) => `${target} ${fate} ${key}`);
    return [...alike.values()].flatMap((some) => findingsFor(look, some));
  },
};

function findingsFor(look: Look, alike: [Hold, ...Hold[]]): Finding[] {
  const [{ fate, target, remedy = '', flags }] = alike;
  switch (fate) {
    case 'doomed':
      return [];
    case 'stays':
      return [refuse({ resource: target, reason: chainOf(alike), remedy: flags ? drainWith(target, flags) : remedy })];
    case 'named':
      return alike.map((hold) => named(look, hold));
    case 'gone':
      return alike.map((hold) => deletion(look, hold));
    default: {
      if (look.request.keepServices && fate === 'leaving') return alike.map((hold) => named(look, hold));
      const ours = alike.filter(({ leftBy }) => leftBy);
      const deletions = ours.map((hold) => deletion(look, hold, waitFor([hold])));
      return ours.length === alike.length ? deletions : [waitFor(alike), ...deletions];
    }
  }
}

/** The step is not held for what only an earlier step can end. */
export function waitFor(alike: [Hold, ...Hold[]]): Wait {
  const [{ target, fate, functions, deleted, holder }] = alike;
  const cue = { probe: holder.isDetached ? 'detachedInterfaces' : 'attachedInterfaces', key: holder.id };
  const options = { holdsStep: fate !== 'draining' && !functions, cue };
  if (!deleted) return notYet(target, chainOf(alike), options);
  return notYet(deleted, `Its interface ${holder.id} still holds ${nameOf(target)}.`, options);
}

/** Whether all of them are still as they were, since any one that comes loose may be the run's to delete. */
function stayingAs(wasDetached: boolean): Probe {
  return async (reader, ids) => {
    const found = await interfacesWith(reader, 'network-interface-id', ids);
    return found.filter(({ isDetached }) => isDetached === wasDetached).length === ids.length;
  };
}

export const PROBES = { attachedInterfaces: stayingAs(false), detachedInterfaces: stayingAs(true) };

function chainOf([{ holder, whose }, ...others]: [Hold, ...Hold[]]): string {
  return `It is held by interface ${holder.id}, ${whose}${others.length > 0 ? `, and by ${others.length} more like it` : ''}.`;
}

function named(look: Look, { holder, whose, remedy = '' }: Hold): Finding {
  const held = targetsHeldBy(look, holder).map(nameOf).join(', ');
  return leftBlocking(holder.arn, `${held} cannot go before this interface, ${whose}. ${remedy}`.trim());
}

function drainWith(target: string, flags: readonly string[]): string {
  const flag = target.replace(/^.*:(.*)\/.*$/, '--$1');
  const what = flags.includes('--service') ? 'that service' : 'that whole cluster';
  return `If ${what} should go too: ${command('predestroy', 'drain', flag, nameOf(target), ...flags)}`;
}

function deletion(look: Look, { holder, target, leftBy }: Hold, heldBy?: Wait): Finding {
  const action = leftBy === NOBODY ? 'delete-unknown-interface' : 'delete-network-interface';
  const name = leftBy === NOBODY ? `${holder.id}, which nobody claims` : `left by ${leftBy}`;
  const send = (): Promise<unknown> =>
    look.aws.of(EC2).send(new DeleteNetworkInterfaceCommand({ NetworkInterfaceId: holder.id }));
  return act({
    changes: [{ resource: holder.arn, action, name, within: target }],
    touches: [holder],
    heldBy,
    apply: () => ignoring(/^InvalidNetworkInterfaceID\.NotFound/, send()),
  });
}
