import { arnsOf, nameOf } from '../../aws';
import { unique } from '../../collections';
import { type Finding, type Look, notYet, refuse, type Survey } from '../../engine';
import { commandLine } from '../../text';
import {
  activeEmrClusters,
  type EmrCluster,
  type EmrProgress,
  emrClustersAt,
  isEnding,
  isFinal,
  refreshed,
  someEndedEmrClusters,
} from './inventory';
import { doomedEmrClusters } from './scope';

// An assumption: AWS does not say whether a configuration is free the moment that its last cluster ends.
const RELEASE_SECONDS = 15;

export const emrSecurityConfigurations: Survey = {
  async find(look) {
    const names = look.scope.targets.securityConfigurations;
    if (names.length === 0) return [];
    const uses = ({ securityConfiguration = '' }: EmrCluster): boolean => names.includes(securityConfiguration);
    const [doomed, known, newcomers] = await Promise.all([
      doomedEmrClusters(look),
      refreshed(look, look.scope.otherEmrClusters.filter(uses)),
      unknownClusters(look),
    ]);
    const users = [...doomed.filter(isFinal), ...known, ...newcomers].filter(uses);
    return users.flatMap((cluster) => findingFor(look, cluster));
  },
};

async function unknownClusters(look: Look): Promise<EmrCluster[]> {
  const known = new Set([...look.scope.emrClusters, ...look.scope.otherEmrClusters].map(({ arn }) => arn));
  const active = await activeEmrClusters(look);
  const ended = (await someEndedEmrClusters(look)).filter((one) => justEnded(look, one));
  const unknown = unique(arnsOf([...active, ...ended])).filter((arn) => !known.has(arn));
  return emrClustersAt(look, unknown);
}

/** By this process's clock. */
function releasedAt({ clockSkew = 0 }: Look, { endedAt = 0 }: EmrProgress): number {
  return endedAt + RELEASE_SECONDS * 1000 - clockSkew;
}

function justEnded(look: Look, cluster: EmrProgress): boolean {
  return Date.now() < releasedAt(look, cluster);
}

function findingFor(look: Look, cluster: EmrCluster): Finding[] {
  const { arn: resource, state, securityConfiguration } = cluster;
  if (isFinal(cluster) && !justEnded(look, cluster)) return [];
  const reason = `The EMR cluster is ${state} and still holds the security configuration ${securityConfiguration}.`;
  if (isFinal(cluster)) return [notYet(resource, reason, { cue: { at: releasedAt(look, cluster) } })];
  if (isEnding(cluster)) return [notYet(resource, reason, { cue: { probe: 'emrClusters', key: nameOf(resource) } })];
  const terminate = commandLine`aws emr terminate-clusters --cluster-ids ${nameOf(resource)}`;
  const remedy = `If it should go too, add the override other-emr-clusters, or run: ${terminate}`;
  return [refuse({ resource, reason, remedy })];
}
