import { eachOf, gather } from '../../aws';
import { uniqueBy } from '../../collections';
import { History, type Run, type Scope, saveForgone, savePlan } from '../../record';
import { changeKey, InvalidRequestError, invalidOutcome, outcomeOf, type Request, taskTokenOf } from '../../request';
import { askedOf, requesterIn } from '../../request/summary';
import { surveysOf } from '../chain';
import { awsTime, type Context, limited } from '../context';
import { type Catalog, type Family, familiesIn, settingsIn } from '../family';
import { type Look, ofKind } from '../findings';
import { targetRefusals } from '../guards/targets';
import { refusalsFor } from '../guards/touched';
import { isPatient } from '../helpful';
import { blockersIn, findAll, findingsIn, skippedIn, strictRefusals } from '../look';
import { newReader } from '../reader';
import { goneForGood, noteOutlivedValues } from '../restore/surveys';
import { endWith, firstState, isOutOfTime, lookLimits, type RunState, untroubled } from '../run-state';
import { resolveTargets } from '../targets/resolve';
import { afterFailures } from '../trouble';
import { goOn, turnsFor } from '../turns';
import { restAfter } from '../watch';

export interface Execution {
  readonly name: string;
  readonly startTime: string;
}

export interface PlanEvent {
  readonly input: unknown;
  readonly execution: Execution;
  /** What Plan's last try gave. */
  readonly previous?: Partial<RunState>;
}

export function runOf({ name, startTime }: Execution): Run {
  return { id: name, startedAt: Date.parse(startTime) };
}

/** Parses the request, resolves the scope and checks every guard. It writes to the run record and nowhere else. */
export async function plan(
  catalog: Catalog,
  context: Context,
  { input, execution, previous }: PlanEvent,
): Promise<RunState> {
  const run = runOf(execution);
  const taskToken = taskTokenOf(input);
  let state: RunState = { ...firstState(run), taskToken, ...requesterIn(input) };
  try {
    const request = catalog.requests.parse(input, context.home);
    state = {
      ...firstState(run, request.timeoutMinutes),
      ...previous,
      taskToken,
      dryRun: request.dryRun,
      ...askedOf(request),
    };
    context.log.info('Run requested', { runId: run.id, request });
    return untroubled({
      ...(await decide(catalog, limited(context, lookLimits(state)), request, state)),
      progress: undefined,
    });
  } catch (error) {
    if (error instanceof InvalidRequestError) return endWith(state, invalidOutcome(error));
    const next = afterFailures({ ...state, looks: state.looks + 1 }, [{ error, resource: 'Plan' }]);
    return next.trouble && isOutOfTime(next) ? endWith(next, outcomeOf('blocked', { blockers: next.trouble })) : next;
  }
}

async function decide(catalog: Catalog, context: Context, request: Request, state: RunState): Promise<RunState> {
  const { run } = state;
  const { action } = request;
  const { contracts } = catalog;
  const reader = newReader(context);
  const resolution = await resolveTargets(catalog, reader, request);
  const { targets, anchors, retained, doomed } = resolution;
  const unchecked = action === 'drain' ? resolution.unchecked : [];
  const startedAt = awsTime(context, run.startedAt);
  const requestedAt = Math.min(startedAt, request.requestedAt ? Date.parse(request.requestedAt) : startedAt);
  // The families' parts come with `frozen`, and only in a drain.
  const scope = { targets, anchors, requestedAt, retained, doomed, unchecked, skipped: resolution.missing } as Scope;
  const bare: Look = {
    ...reader,
    run,
    request,
    scope,
    contracts,
    history: new History(),
    patient: isPatient(state),
    isThorough: true,
    needsEveryAct: request.dryRun,
  };

  const life = await gather(catalog.families, async (family) => family.signsOfLife?.(bare));
  const alive = ofKind('skip', life).map(({ kind: _kind, ...entry }) => entry);
  if (alive.length > 0) return endWith(state, outcomeOf('unchanged', { skipped: alive }));

  const look = { ...bare, scope: await frozen(catalog, bare) };
  const families = action === 'drain' ? familiesIn(catalog, look.scope) : [];
  const found = await findAll(look, surveysOf(catalog, look));
  const findings = findingsIn(found);
  const acts = ofKind('act', findings);
  const skipped = skippedIn(look, findings);
  const touched = acts.flatMap(({ touches }) => touches);
  const refusals = [
    ...life,
    ...(await targetRefusals(catalog, look, resolution)),
    ...(await refusalsFor(catalog.families, look, touched)),
    ...ofKind('refuse', findings),
    ...strictRefusals(look, skipped),
  ];
  if (refusals.length > 0) {
    const status = refusals.every((refusal) => 'isDeadEnd' in refusal) ? 'blocked' : 'refused';
    return endWith(state, outcomeOf(status, { blockers: blockersIn(look, refusals) }));
  }

  if (acts.length > 0) await eachOf(families, async (family) => family.rehearse?.(look, acts));
  const waits = ofKind('wait', findings);
  const nothingFound = !doomed && resolution.found.length + resolution.stacks.length + acts.length + waits.length === 0;
  if (!request.dryRun) {
    await noteOutlivedValues(settingsIn(catalog.families), look);
    const late = await Promise.all(families.map((family) => family.freezeAfterSurveys?.(look, acts)));
    const version = families.some(({ contract }) => contract.optional) ? 2 : 1;
    const whole = Object.assign({}, look.scope, ...late, { skipped });
    await savePlan(context.store, { run, request, scope: whole }, version);
    await saveForgone(context.store, run.id, ofKind('skip', findings));
  }
  const onlyWaits = action !== 'drain' && action !== 'restore';
  if (nothingFound && !onlyWaits) return endWith(state, outcomeOf('absent', { skipped }));
  if (request.dryRun) {
    const changes = uniqueBy(
      acts.flatMap((act) => act.changes),
      changeKey,
    );
    const changed = new Set(changes.map(({ resource }) => resource));
    const waiting = blockersIn(look, waits).filter(({ resource }) => !changed.has(resource));
    return endWith(state, outcomeOf('planned', { changes, skipped, unchecked, waiting }));
  }
  if (acts.length === 0 || onlyWaits) return goOn(state, 'verify', []);
  return goOn({ ...state, restSeconds: restAfter(findings) }, action, turnsFor(catalog, look, found));
}

/** An optional family that the run does not have is never asked, so it makes no call. */
async function frozen(catalog: Catalog, look: Look): Promise<Scope> {
  const { scope, request } = look;
  if (request.action === 'restore') return { ...scope, skipped: [...scope.skipped, ...(await goneForGood(look))] };
  const held = familiesIn(catalog, scope);
  const asked = (family: Family): boolean => !family.contract.optional || held.includes(family);
  const families = request.action === 'drain' ? catalog.families.filter(asked) : [];
  const parts = [scope, ...(await Promise.all(families.map((family) => family.freeze?.(look))))];
  return Object.assign({}, ...parts, { skipped: parts.flatMap((part) => part?.skipped ?? []) });
}
