import * as z from 'zod';
import { eachOf, gather } from '../aws';
import { groupBy } from '../collections';
import { type Change, changeKey, type Report, type Request, type Skipped } from '../request';
import { digest, readDocuments, writeDocument } from './format';
import type { Scope } from './scope';
import type { Store } from './store';

// An execution's name can be used again after 90 days, and DynamoDB may take some days to drop an item.
const KEEP_DAYS = 80;

export interface Run {
  /** The execution's name. */
  readonly id: string;
  /** Milliseconds since the epoch. */
  readonly startedAt: number;
}

export interface Plan {
  readonly run: Run;
  readonly request: Request;
  readonly scope: Scope;
}

export interface LoggedChange {
  readonly change: Change;
  /** When AWS accepted it. A change without one was about to be sent, or its answer was lost. */
  readonly confirmedAt?: number;
}

/** Helpful work that the run gave up. */
export interface Forgone extends Skipped {
  readonly forgoes?: string;
}

export interface RunRecord {
  readonly plan?: Plan;
  readonly log: LoggedChange[];
  readonly forgone: Forgone[];
  readonly report?: Report;
  /** The execution was stopped from outside. */
  readonly stopped: boolean;
}

interface RunDocument extends Partial<RunRecord> {
  readonly stopped?: true;
  readonly version?: number;
  readonly learnt?: Partial<Scope>;
}

/** That a run worked on a target. A run that ends well settles its own visit and all earlier ones. */
export interface Visit {
  readonly run: Run;
  readonly anchor: string;
  readonly settled: boolean;
}

const RUN = z.object({ id: z.string(), startedAt: z.number() });
const VISIT = z.object({ run: RUN, anchor: z.string(), settled: z.boolean() });
const SKIPPED = z.array(z.object({ resource: z.string(), reason: z.string() }));
const RUN_DOCUMENT = z.union([
  z.object({
    plan: z.object({
      run: RUN,
      request: z.object({ action: z.string(), targets: z.object({}) }),
      scope: z.object({ targets: z.object({}), anchors: z.array(z.string()), skipped: SKIPPED }),
    }),
  }),
  z.object({ log: z.array(z.object({ change: z.object({ resource: z.string(), action: z.string() }) })) }),
  z.object({ forgone: SKIPPED }),
  z.object({ report: z.object({ status: z.string(), blockers: z.array(z.object({})), skipped: SKIPPED }) }),
  z.object({ stopped: z.literal(true) }),
]);

export async function loadRun(store: Store, runId: string): Promise<RunRecord> {
  const documents = await readDocuments<RunDocument>(store, runPartition(runId), '', RUN_DOCUMENT);
  const plan = documents.find(({ plan }) => plan)?.plan;
  const learnt = documents.find(({ learnt }) => learnt)?.learnt;
  return {
    plan: plan && { ...plan, scope: { ...learnt, ...plan.scope, skipped: plan.scope.skipped.map(withBlocks) } },
    forgone: documents.flatMap(({ forgone }) => forgone ?? []),
    log: documents.flatMap(({ log }) => log ?? []),
    report: documents.find(({ report }) => report)?.report,
    stopped: documents.some(({ stopped }) => stopped),
  };
}

/** The first release stored no `blocks`, and worded the entries that block in these ways. */
export function withBlocks({ blocks, ...entry }: Omit<Skipped, 'blocks'> & Partial<Skipped>): Skipped {
  return { ...entry, blocks: blocks ?? /blocks its namespace|may register again|^keepServices/.test(entry.reason) };
}

export async function savePlan(store: Store, plan: Plan, version = 1): Promise<void> {
  await save(store, plan.run.id, 'plan', { version, plan });
  if (plan.request.action !== 'drain') return;
  await eachOf(plan.scope.anchors, (anchor) => saveVisit(store, { run: plan.run, anchor, settled: false }));
}

/** Adds to a run's scope, and changes nothing that Plan froze. The first release reads it as an empty log. */
export function saveLearnt(store: Store, runId: string, learnt: Partial<Scope>): Promise<void> {
  return save(store, runId, 'learnt', { log: [], learnt });
}

export function saveLog(store: Store, runId: string, batchId: string, log: LoggedChange[]): Promise<void> {
  return save(store, runId, `log.${batchId}`, { log });
}

export async function saveForgone(store: Store, runId: string, skipped: readonly Forgone[]): Promise<void> {
  const forgone = skipped
    .filter(({ forgoes }) => forgoes)
    .map(({ resource, reason, blocks, forgoes }) => ({ resource, reason, blocks, forgoes }));
  if (forgone.length > 0) await save(store, runId, `forgone.${digest(JSON.stringify(forgone))}`, { forgone });
}

export function saveReport(store: Store, report: Report): Promise<void> {
  return save(store, report.runId, 'report', { report });
}

export function markStopped(store: Store, runId: string): Promise<void> {
  return save(store, runId, 'stopped', { stopped: true });
}

export async function isStopped(store: Store, runId: string): Promise<boolean> {
  return (await store.list(runPartition(runId), 'stopped')).length > 0;
}

export function visitsTo(store: Store, anchors: readonly string[]): Promise<Visit[]> {
  return gather(anchors, (anchor) => readDocuments<Visit>(store, targetPartition(anchor), '', VISIT));
}

export async function settleVisits(store: Store, { run, scope }: Plan): Promise<void> {
  const visits = await visitsTo(store, scope.anchors);
  const open = visits.filter((visit) => !visit.settled && visit.run.startedAt <= run.startedAt);
  await eachOf(open, (visit) => saveVisit(store, { ...visit, settled: true }));
}

export function runsOfVisits(store: Store, visits: readonly Visit[]): Promise<RunRecord[]> {
  return gather(groupBy(visits, ({ run }) => run.id).keys(), (id) => loadRun(store, id));
}

/** Each change once, however often it had to be sent. The portions of bulk work are added up. */
export function changesIn(log: readonly LoggedChange[]): Change[] {
  return [...groupBy(log, ({ change }) => changeKey(change)).values()].map((same) => {
    const [{ change }] = same;
    const done = same.reduce((sum, one) => sum + (one.confirmedAt === undefined ? 0 : (one.change.count ?? 0)), 0);
    return change.count === undefined ? change : { ...change, count: done, bytes: undefined, atLeast: undefined };
  });
}

/** The plans of the runs on these targets that did not end well. */
export async function unfinishedPlans(store: Store, anchors: readonly string[]): Promise<Plan[]> {
  const unsettled = (await visitsTo(store, anchors)).filter(({ settled }) => !settled);
  return (await runsOfVisits(store, unsettled)).flatMap(({ plan }) => plan ?? []);
}

function save(store: Store, runId: string, key: string, document: RunDocument): Promise<void> {
  return writeDocument(store, { partition: runPartition(runId), key, keepDays: KEEP_DAYS }, document);
}

function saveVisit(store: Store, visit: Visit): Promise<void> {
  const place = { partition: targetPartition(visit.anchor), key: digest(visit.run.id), keepDays: KEEP_DAYS };
  return writeDocument(store, place, visit);
}

function runPartition(runId: string): string {
  return `run.${digest(runId)}`;
}

function targetPartition(anchor: string): string {
  return `target.${digest(anchor)}`;
}
