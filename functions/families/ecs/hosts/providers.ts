import { DeleteCapacityProviderCommand, PutClusterCapacityProvidersCommand } from '@aws-sdk/client-ecs';
import { nameOf, present, writesOn } from '../../../aws';
import { unique } from '../../../collections';
import {
  act,
  changeSetting,
  findEach,
  type Look,
  leftBlocking,
  notYet,
  refuse,
  type Setting,
  type Survey,
  type Wait,
} from '../../../engine';
import { commandLine } from '../../../text';
import { ECS } from '../apis';
import { whyRebuilt } from '../guards/rebuilt-clusters';
import {
  type Cluster,
  clusterAt,
  clustersAt,
  daemonsIn,
  type Provider,
  providersNamed,
  providersOf,
  servicesAt,
  tasksIn,
  usesAny,
} from '../inventory';
import { cueFor } from '../probes';
import { doomedHosts, doomedProviders, doomedServices, doomedTasks, isWhole, losesProvider } from '../scope';

type StrategyItem = Readonly<{ capacityProvider: string; weight: number; base: number }>;
type Attachment = Readonly<{ providers: readonly string[]; strategy: readonly StrategyItem[] }>;

const DETACH = 'detach-capacity-providers';

const attachmentWrites = writesOn('cluster/*', 'ecs:PutClusterCapacityProviders');

export const attachment: Setting<string, Attachment> = {
  writes: attachmentWrites,
  name: 'capacity-providers',
  whyRemade: whyRebuilt,
  async read(reader, arn) {
    const cluster = await clusterAt(reader, arn);
    return cluster && { value: attachmentOf(cluster), touches: [cluster] };
  },
  async usable(reader, cluster, value) {
    const names = namesIn(value);
    const found = await providersNamed(reader, names);
    const there = found.filter(({ deleting, managedIn = cluster }) => !deleting && managedIn === cluster);
    const gone = names.filter((name) => !there.some((provider) => provider.name === name));
    if (gone.length === 0) return { value };
    const why = `These capacity providers are no longer there to attach: ${gone.join(', ')}.`;
    return { value: without(value, (name) => gone.includes(name)), why };
  },
  // The call replaces both lists whole.
  // https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_PutClusterCapacityProviders.html
  write({ aws }, cluster, { providers, strategy }) {
    const lists = { capacityProviders: [...providers], defaultCapacityProviderStrategy: [...strategy] };
    return aws.of(ECS).send(new PutClusterCapacityProvidersCommand({ cluster, ...lists }));
  },
};

const attachedClusters = (look: Look): Promise<Cluster[]> =>
  clustersAt(look, [...look.scope.targets.clusters, ...look.scope.providerClusters]);

export const attachedProviders: Survey = {
  writes: attachmentWrites,
  find: findEach(attachedClusters, async (look, cluster) => {
    const { arn } = cluster;
    const targets = look.scope.targets.providers;
    const known = await providersOf(look, arn);
    const goes = (name: string): boolean => losesProvider(look, arn, name);
    // A Managed Instances provider cannot be detached, only deleted, and ECS refuses a list that names a deleted one.
    const isDeleted = (name: string): boolean =>
      known.some((one) => one.name === name && one.managedIn && (goes(name) || one.deleting));
    const current = attachmentOf(cluster);
    const staying = without(current, isDeleted);
    // It must still leave the default strategy before its delete.
    const from = look.request.keepServices ? staying : { ...staying, strategy: current.strategy };
    const names = namesIn(from).filter(goes);
    // Until this is over, ECS refuses both another change and the cluster's delete.
    const updating = "The cluster's attachments are still updating.";
    const cue = cueFor('attachments', arn, arn);
    // A repeat of another run's detach starts a new update, and a stale read then looks just like the finished one.
    const mayBeUpdating = cluster.updating || look.history.isSettling({ resource: arn, action: DETACH });
    if (names.length === 0) return mayBeUpdating ? [notYet(arn, updating, { cue })] : [];
    if (look.request.keepServices)
      return leftBlocking(arn, `keepServices leaves its capacity providers attached: ${names.join(', ')}.`);
    const change = { resource: arn, action: DETACH, from, to: without(staying, goes) } as const;
    const owners = [arn, ...targets.filter((target) => names.includes(nameOf(target)))];
    const touches = [cluster, ...known.filter(({ name }) => names.includes(name))];
    const heldBy = cluster.updating
      ? notYet(arn, updating, { holdsStep: true, cue })
      : await providerUser(look, arn, names);
    return [{ ...changeSetting(look, attachment, { ...change, locator: arn, owners, touches }), heldBy }];
  }),
};

function namesIn({ providers, strategy }: Attachment): string[] {
  return unique([...providers, ...strategy.map(({ capacityProvider }) => capacityProvider)]);
}

function without({ providers, strategy }: Attachment, isDropped: (name: string) => boolean): Attachment {
  return {
    providers: providers.filter((name) => !isDropped(name)),
    strategy: strategy.filter(({ capacityProvider }) => !isDropped(capacityProvider)),
  };
}

function attachmentOf({ providers, strategy }: Cluster): Attachment {
  return {
    providers: providers.toSorted(),
    strategy: strategy.map(({ capacityProvider, weight = 0, base = 0 }) => ({
      capacityProvider: present(capacityProvider, 'capacityProvider'),
      weight,
      base,
    })),
  };
}

/** A Managed Instances provider blocks its cluster for as long as it exists. Deleting it terminates its instances. */
export const managedProviders: Survey = {
  reads: ['ecs:ListDaemons'],
  writes: [...writesOn('capacity-provider/*', 'ecs:DeleteCapacityProvider'), ...attachmentWrites],
  find: findEach(doomedProviders, async (look, provider) => {
    const { arn, name, managedIn: cluster } = provider;
    if (!cluster) return undefined;
    if (provider.deleting) return notYet(arn, 'The capacity provider is still being deleted.');
    if (look.request.keepServices)
      return leftBlocking(arn, 'keepServices leaves this Managed Instances provider as it is.');
    const change = { resource: arn, action: 'delete-capacity-provider', within: cluster } as const;
    // ECS reports a failed delete in the provider's status, never as an error.
    // https://github.com/ekristen/aws-nuke/issues/542
    if (provider.deleteFailure && look.history.made(change) && !look.history.isSettling(change)) {
      const again = commandLine`aws ecs delete-capacity-provider --capacity-provider ${name} --cluster ${cluster}`;
      const remedy = `Mend that cause, then run again, or run: ${again}`;
      return refuse({ resource: arn, reason: `Its delete ended DELETE_FAILED: ${provider.deleteFailure}`, remedy });
    }
    const daemons = await daemonsIn(look, cluster, arn);
    const staying = daemons.find(({ deleting }) => !deleting);
    const reason = `The managed daemon ${(staying ?? daemons[0])?.arn} still runs on it.`;
    if (staying && !isWhole(look, cluster)) {
      const remove = commandLine`aws ecs delete-daemon --daemon-arn ${staying.arn}`;
      return refuse({ resource: arn, reason, remedy: `Take this provider out of the daemon, or run: ${remove}` });
    }
    const hosts = (await doomedHosts(look)).filter((host) => host.provider === name);
    const home = await clusterAt(look, cluster);
    return act({
      changes: [change],
      touches: [provider, ...hosts, home ?? []].flat(),
      heldBy:
        daemons.length > 0
          ? notYet(arn, reason, { holdsStep: !staying })
          : ((await providerUser(look, cluster, [name])) ?? (home && (await strategyHold(look, home, provider)))),
      apply: () => look.aws.of(ECS).send(new DeleteCapacityProviderCommand({ capacityProvider: name, cluster })),
    });
  }),
};

/** ECS is reported to refuse the delete until an update has taken the provider out of the default strategy. */
async function strategyHold(look: Look, cluster: Cluster, { arn, name }: Provider): Promise<Wait | undefined> {
  const waitFor = (reason: string): Wait => notYet(arn, reason, { holdsStep: true });
  if (cluster.updating) return waitFor("Its cluster's attachments are still updating.");
  if (!cluster.strategy.some(({ capacityProvider }) => capacityProvider === name)) return undefined;
  // That update also detaches the other providers that go, so it waits for their users.
  const going = cluster.providers.filter((other) => losesProvider(look, cluster.arn, other));
  return (await providerUser(look, cluster.arn, going)) ?? waitFor("It is still in its cluster's default strategy.");
}

/**
 * Why ECS would refuse to let go of these providers now. Only what is already on its way out holds the step: anything
 * else needs an earlier step, and Verify sends the run back there.
 */
async function providerUser(look: Look, cluster: string, providers: readonly string[]): Promise<Wait | undefined> {
  const [listed, tasks] = await Promise.all([
    doomedServices(look),
    look.isThorough || !isWhole(look, cluster) ? tasksIn(look, cluster) : doomedTasks(look),
  ]);
  const usingTasks = tasks.filter(
    (one) => one.cluster === cluster && !one.finished && providers.includes(one.provider ?? ''),
  );
  // The services that the run has deleted outlast their tasks by a moment at most.
  const isLastMoment = usingTasks.length === 0 && (await clusterAt(look, cluster))?.counts.drainingServices;
  const deleted = isLastMoment ? await servicesAt(look, look.history.resourcesOf('delete-service')) : [];
  const services = [...listed, ...deleted.filter(({ status }) => status === 'DRAINING')];
  const usingServices = services.filter(
    (one) => one.cluster === cluster && one.status !== 'INACTIVE' && usesAny(one, providers),
  );
  const [user] = [...usingServices, ...usingTasks];
  const holdsStep =
    usingServices.every(({ status }) => status !== 'ACTIVE') && !usingTasks.some(({ wanted }) => wanted);
  const [last] = usingTasks.toSorted((left, right) => (right.stoppingAt ?? 0) - (left.stoppingAt ?? 0));
  const cue = last && cueFor('tasks', cluster, last.arn);
  return user && notYet(cluster, `Its capacity providers are still in use by ${user.arn}.`, { holdsStep, cue });
}
