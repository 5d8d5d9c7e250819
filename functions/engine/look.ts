import { History, loadRun } from '../record';
import {
  type Blocker,
  type ChangeAction,
  type ChangeKind,
  changeKindsIn,
  distinct,
  type Outcome,
  outcomeOf,
  type Skipped,
} from '../request';
import { type Context, limited } from './context';
import type { Catalog } from './family';
import { type Act, type Finding, type Look, ofKind, type Refusal, RUN_AGAIN, refuse, type Survey } from './findings';
import { isPatient } from './helpful';
import { newReader } from './reader';
import { lookLimits, type RunState } from './run-state';

/** Gives no look for a run that was stopped from outside, as a redriven execution would be. */
export async function beginLook({ contracts }: Catalog, context: Context, state: RunState): Promise<Look | undefined> {
  const { run } = state;
  const reader = newReader(limited(context, lookLimits(state)));
  const { plan, log, forgone, stopped } = await loadRun(reader.store, run.id);
  if (!plan) throw new Error(`The run record has no plan for ${run.id}.`);
  if (stopped) return undefined;
  const isThorough = state.rounds > 0 || Boolean(state.troubles);
  return {
    ...reader,
    ...plan,
    contracts,
    history: new History(log, forgone),
    patient: isPatient(state),
    isThorough,
    needsEveryAct: true,
  };
}

export type Found = ReadonlyMap<Survey, readonly Finding[]>;

export async function findAll(look: Look, surveys: readonly Survey[]): Promise<Found> {
  return new Map(await Promise.all(surveys.map(async (survey) => [survey, await survey.find(look)] as const)));
}

export function findingsIn(found: Found, surveys: Iterable<Survey> = found.keys()): Finding[] {
  return [...surveys].flatMap((survey) => found.get(survey) ?? []);
}

export function stoppedOutcome({ run }: RunState): Outcome {
  return outcomeOf('blocked', {
    blockers: [{ resource: run.id, reason: 'The run was stopped.', remedy: 'Start a new run.' }],
  });
}

/** The acts that can be sent now, less those that were sent a moment ago and only seem not to have been. */
export function dueActs({ history }: Look, findings: readonly Finding[]): Act[] {
  return ofKind('act', findings).filter(
    ({ heldBy, changes }) =>
      !heldBy && !changes.every((change) => change.count === undefined && history.isSettling(change)),
  );
}

export function blockersIn({ contracts }: Look, findings: readonly Finding[]): Blocker[] {
  const kinds = changeKindsIn(contracts);
  return distinct(findings.flatMap((finding) => (finding.kind === 'skip' ? [] : asBlockers(finding, kinds))));
}

export function skippedIn({ scope, history }: Look, findings: readonly Finding[]): Skipped[] {
  const retained = scope.retained.map((resource) => ({ resource, reason: 'Its stack retains it.', blocks: false }));
  const current = [...ofKind('skip', findings), ...history.forgone];
  const restated = new Set(current.map(({ resource }) => resource));
  const skipped = [...current, ...[...scope.skipped, ...retained].filter(({ resource }) => !restated.has(resource))];
  return distinct(skipped.map(({ resource, reason, blocks }) => ({ resource, reason, blocks })));
}

/** With `strict`, what is left alone and blocks the delete is as good as a guard. */
export function strictRefusals({ request }: Look, skipped: readonly Skipped[]): Refusal[] {
  const remedy = 'Clear it, or leave out strict to go on with it under skipped.';
  const blocking = request.strict ? skipped.filter(({ blocks }) => blocks) : [];
  return blocking.map(({ resource, reason }) => refuse({ resource, reason, remedy }));
}

function asBlockers(finding: Act | Blocker, kinds: Record<ChangeAction, ChangeKind>): Blocker[] {
  if (!('changes' in finding)) return [{ resource: finding.resource, reason: finding.reason, remedy: finding.remedy }];
  if (finding.heldBy) return asBlockers(finding.heldBy, kinds);
  return finding.changes.map(({ resource, action }) => ({
    resource,
    reason: `Still to do: ${kinds[action].does}.`,
    remedy: RUN_AGAIN,
  }));
}
