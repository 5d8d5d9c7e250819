import { randomUUID } from 'node:crypto';
import { batchesOf, eachOf, isDenied, mayHaveTakenEffect } from '../aws';
import {
  isStopped,
  type LoggedChange,
  listingOnce,
  markReturned,
  recordOldValue,
  saveForgone,
  saveLog,
} from '../record';
import { type Act, type Look, type Portion, RUN_AGAIN, type Skip, wait } from './findings';
import { givesUp, lossOf } from './helpful';
import type { Failure } from './trouble';

// The log is written before and after each batch, and a stopped run goes no further than the batch in hand.
const BATCH = 100;

export interface Applied {
  readonly failures: Failure[];
  /** Acts that were not started or not finished, because time was up or the run was stopped. */
  readonly untried: Act[];
}

/** Each turn starts once all of the one before it has been accepted. Acts that stand alone run beside the turns. */
export async function applyInTurn(look: Look, turns: readonly Act[][], stopAt: number): Promise<Applied> {
  const alone = turns.flat().filter(({ standsAlone }) => standsAlone);
  const inOrder = async (): Promise<Applied> => {
    for (const turn of turns.map((acts) => acts.filter(({ standsAlone }) => !standsAlone))) {
      const result = await applyAll(look, turn, stopAt);
      if (result.failures.length + result.untried.length > 0) return result;
    }
    return { failures: [], untried: [] };
  };
  const lanes = [inOrder(), applyAll(look, alone, stopAt)];
  // If one lane throws, the other must not be left writing after the function has returned.
  await Promise.allSettled(lanes);
  const results = await Promise.all(lanes);
  return { failures: results.flatMap(({ failures }) => failures), untried: results.flatMap(({ untried }) => untried) };
}

/** The only place where a finding's write is sent. Each change and each old value is durable before its write. */
async function applyAll(look: Look, acts: readonly Act[], stopAt: number): Promise<Applied> {
  const result: Applied = { failures: [], untried: [] };
  let stopped = false;
  for (const batch of batchesOf(BATCH, acts)) {
    stopped ||= Date.now() >= stopAt || (await isStopped(look.store, look.run.id));
    if (stopped) result.untried.push(...batch);
    else await applyBatch(look, batch, stopAt, result);
  }
  return result;
}

async function applyBatch(look: Look, batch: Act[], stopAt: number, { failures, untried }: Applied): Promise<void> {
  const { store, run, history } = look;
  const batchId = `${Date.now()}.${randomUUID()}`;
  const intended = batch.flatMap((act) => entriesFor(act));
  await saveLog(store, run.id, batchId, intended);
  const log: LoggedChange[] = [];
  const losses: Skip[] = [];
  const values = listingOnce(store);
  await eachOf(batch, async (act) => {
    if (Date.now() >= stopAt) {
      untried.push(act);
      return;
    }
    let isSent = false;
    try {
      await eachOf(act.oldValues ?? [], (value) => recordOldValue(values, run, value));
      isSent = true;
      const answer = await act.apply(stopAt);
      const portion = act.changes[0]?.count === undefined ? undefined : (answer as Portion);
      log.push(...entriesFor(act, Date.now(), portion));
      if (portion?.isMoreLeft) untried.push(portion.note ? withNote(act, portion.note) : act);
    } catch (error) {
      const isInDoubt = isSent && mayHaveTakenEffect(error);
      if (isInDoubt) log.push(...entriesFor(act));
      if (isSent && act.help && givesUp(look, error)) losses.push(lossOf(act.help, error));
      else failures.push({ error, resource: act.changes[0]?.resource ?? run.id });
      if (isSent && isDenied(error)) await withdrawOldValues(look, act);
    }
  });
  await saveForgone(store, run.id, losses);
  await saveLog(store, run.id, batchId, log);
  history.add(log);
  look.log.info('Changes sent', { runId: run.id, changes: log.map(({ change }) => change), failed: failures.length });
}

/** A value that was never changed must not need the same permission again in `restore`. */
async function withdrawOldValues({ store, run, history }: Look, { changes, oldValues = [] }: Act): Promise<void> {
  if (changes.some((change) => history.mayHaveMade(change))) return;
  const lasting = oldValues.filter(({ shelf }) => shelf === 'lasting');
  // If this fails too, restore only writes a value that is there already.
  await Promise.allSettled(
    lasting.map((value) => markReturned(store, { ...value, runId: run.id, recordedAt: Date.now() })),
  );
}

function entriesFor({ changes }: Act, confirmedAt?: number, portion?: Portion): LoggedChange[] {
  return changes.map((change) => ({ change: portion ? { ...change, count: portion.count } : change, confirmedAt }));
}

function withNote(act: Act, reason: string): Act {
  return { ...act, heldBy: wait({ resource: act.changes[0]?.resource ?? '', reason, remedy: RUN_AGAIN }) };
}
