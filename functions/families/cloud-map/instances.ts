import { DeregisterInstanceCommand } from '@aws-sdk/client-servicediscovery';
import { gather, ignoring, writesOn } from '../../aws';
import { uniqueBy } from '../../collections';
import {
  type Act,
  act,
  awsTime,
  type Finding,
  findEach,
  type Guarded,
  type Look,
  notYet,
  refuse,
  type Survey,
  skip,
} from '../../engine';
import type { Change } from '../../request';
import { commandLine } from '../../text';
import { type CloudMapInstance, contentsOf, failedDeregistrations } from './inventory/instances';
import { CLOUD_MAP } from './inventory/services';
import { type Ownership, ownershipOf, type ScopedCloudMapService, scopedCloudMapServices, touchesOf } from './scope';

// Terraform's force_destroy fails on an instance that someone else is removing, so it gets a head start.
const LEFTOVER_GRACE_SECONDS = 120;
const PASSING_FAILURES = ['INTERNAL_FAILURE', 'THROTTLED_REQUEST', 'EXPIRED_TOKEN'];

export const cloudMapInstances: Survey = {
  reads: ['route53:GetHealthCheck'],
  writes: [
    ...writesOn('service/*', 'servicediscovery:DeregisterInstance'),
    // In a DNS namespace, Cloud Map removes records and health checks with its caller's permissions.
    // https://docs.aws.amazon.com/cloud-map/latest/dg/cloud-map-api-permissions-ref.html
    {
      action: 'route53:ChangeResourceRecordSets',
      resource: 'arn:{partition}:route53:::hostedzone/*',
      condition: { 'ForAllValues:StringEquals': { 'route53:ChangeResourceRecordSetsActions': ['DELETE'] } },
    },
    ...writesOn('arn:{partition}:route53:::healthcheck/*', 'route53:DeleteHealthCheck', 'route53:UpdateHealthCheck'),
  ],
  find: findEach(scopedCloudMapServices, findingsIn),
};

async function findingsIn(look: Look, service: ScopedCloudMapService): Promise<Finding[]> {
  const { arn, id, spared, reach } = service;
  if (spared) return [skip(arn, spared, { blocks: reach !== 'linked' })];
  const { instances, pendingOperations } = await contentsOf(look, arn, id);
  const ids = new Set(instances.map((instance) => instance.id));
  const ownerships = await gather(instances, (instance) => ownershipOf(look, service, instance, ids));
  const verdicts = ownerships.map((ownership) => goes(look, service, ownership));
  const going = instances.filter((_instance, index) => verdicts[index]);
  const staying = instances.filter((_instance, index) => !verdicts[index]);
  const pending = pendingOperations > 0 && (going.length > 0 || staying.length === 0);
  const reason = 'Cloud Map is still deregistering instances.';
  return [
    ...(await removals(look, service, going, pendingOperations > 0)),
    ...(pending ? [notYet(arn, reason, { cue: { probe: 'operations', key: id } })] : []),
    ...leftAlone(look, service, staying),
  ];
}

function goes({ request }: Look, { reach }: ScopedCloudMapService, ownership: Ownership): boolean {
  if (ownership === 'ours' || reach === 'linked') return ownership === 'ours';
  if (request.leftoversOnly) return ownership === 'orphan';
  return ownership !== 'live' || request.override.includes('live-cloud-map-instances');
}

async function removals(
  look: Look,
  service: ScopedCloudMapService,
  going: CloudMapInstance[],
  busy: boolean,
): Promise<Finding[]> {
  const wasSent = (instance: CloudMapInstance): boolean => look.history.made(changeFor(service, instance));
  const unsent = going.filter((instance) => !wasSent(instance));
  const sentInVain = busy ? [] : going.filter(wasSent);
  const failures =
    sentInVain.length > 0 ? await failedDeregistrations(look, service, awsTime(look, look.run.startedAt)) : [];
  const touches = unsent.length + sentInVain.length > 0 ? await touchesOf(look, service) : [];
  return [...unsent, ...sentInVain].map((instance) => {
    const failure = failures.find(
      ({ Targets, ErrorCode = '' }) => Targets?.INSTANCE === instance.id && !PASSING_FAILURES.includes(ErrorCode),
    );
    if (!failure) return deregistration(look, service, instance, touches);
    const again = commandLine`aws servicediscovery deregister-instance --service-id ${service.id} --instance-id=${instance.id}`;
    const reason = `Cloud Map could not deregister it: ${failure.ErrorCode}: ${failure.ErrorMessage}`;
    return refuse({ resource: instance.resource, reason, remedy: `Mend that cause, then run again, or run: ${again}` });
  });
}

function deregistration(
  look: Look,
  service: ScopedCloudMapService,
  instance: CloudMapInstance,
  touches: Guarded[],
): Act {
  const at = look.scope.requestedAt + LEFTOVER_GRACE_SECONDS * 1000 - (look.clockSkew ?? 0);
  const inGrace = look.request.leftoversOnly && service.reach === 'linked' && Date.now() < at;
  const reason = 'The tool that deleted its service is being given time to remove it.';
  const deregister = new DeregisterInstanceCommand({ ServiceId: service.id, InstanceId: instance.id });
  return act({
    changes: [changeFor(service, instance)],
    touches,
    heldBy: inGrace ? notYet(instance.resource, reason, { holdsStep: true, cue: { at } }) : undefined,
    // ECS removes its own tasks' instances as they stop, and may have got there first.
    apply: () =>
      ignoring(/^(DuplicateRequest|InstanceNotFound|ServiceNotFound)/, look.aws.of(CLOUD_MAP).send(deregister)),
  });
}

function changeFor({ arn }: ScopedCloudMapService, { resource }: CloudMapInstance): Change {
  return { resource, action: 'deregister-instance', within: arn };
}

function leftAlone({ request }: Look, { arn, reach }: ScopedCloudMapService, staying: CloudMapInstance[]): Finding[] {
  if (staying.length === 0) return [];
  if (reach === 'linked' || request.leftoversOnly) {
    const reason = `The Cloud Map service keeps the instances that are not this run's to remove: ${staying.length}.`;
    return [skip(arn, reason, { blocks: reach !== 'linked' })];
  }
  return uniqueBy(staying, ({ origin }) => origin?.service ?? '').map(({ origin, remote }) =>
    refuse({
      resource: arn,
      reason: `It holds instances of ${origin && !remote ? origin.service : 'another account or region'}, which is running and outside the target. Those tasks will not register again without a new deployment.`,
      remedy: 'Add that service to the request, or add the override live-cloud-map-instances.',
    }),
  );
}
