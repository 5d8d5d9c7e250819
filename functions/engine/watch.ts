import { groupBy } from '../collections';
import { isStopped } from '../record';
import { type Context, limited } from './context';
import type { Family } from './family';
import type { Cue, Finding, Wait } from './findings';
import { newReader } from './reader';
import { isOutOfTime, lookLimits, type RunState, type Watch } from './run-state';

// These keep the state small, and a probe to one call. Only a look ends a wait, so a sample is enough.
const MOST_PROBES = 5;
const MOST_KEYS = 20;
// No probe sees a new task or a new protect tag, so a look follows after a minute, or later in a long wait.
const WATCH_SECONDS = { least: 60, most: 600, ofWaited: 0.5 };
// A look costs about a call for every 25 things in it, so this holds a large run's looks to two calls a second.
const THINGS_A_SECOND = 50;

/** How long a look that found so many things is worth not repeating. */
export function restAfter(findings: readonly Finding[]): number {
  return Math.min(WATCH_SECONDS.most, Math.floor(findings.length / THINGS_A_SECOND));
}

/** For the wait that follows a look. An act that is held by something with no cue needs a look each time. */
export function watchOf(state: RunState, left: readonly Finding[]): Watch | undefined {
  if (left.some((finding) => finding.kind === 'act' && !cueOf(finding))) return undefined;
  const { least, most, ofWaited } = WATCH_SECONDS;
  return watchFor(left, Math.max(least, state.restSeconds ?? 0, Math.min(most, state.waitedSeconds * ofWaited)));
}

/** What a finished step leaves to Verify. In a large run, it spares Verify a first look that could only say "wait". */
export function handOver({ watch, restSeconds }: RunState, left: readonly Wait[]): Watch | undefined {
  const [first] = left;
  if (!restSeconds || !first) return watch;
  const own = watchFor(left, restSeconds);
  const example = { resource: first.resource, reason: first.reason, remedy: first.remedy };
  const probes = [...(watch?.probes ?? []), ...own.probes].slice(-MOST_PROBES);
  return { ...own, probes, progress: { left: left.length, example } };
}

function watchFor(findings: readonly Finding[], seconds: number): Watch {
  const cues = findings.flatMap((finding) => cueOf(finding) ?? []);
  const asked = cues.filter((cue) => 'probe' in cue);
  const probes = [...groupBy(asked, ({ probe, within }) => `${probe} ${within}`).values()].map((same) => ({
    probe: same[0].probe,
    within: same[0].within,
    keys: [...new Set(same.map(({ key }) => key))].slice(-MOST_KEYS),
  }));
  const until = Date.now() + seconds * 1000;
  const notBefore = cues.reduce((latest, cue) => ('at' in cue ? Math.max(latest, cue.at) : latest), 0);
  return { probes: probes.slice(-MOST_PROBES), notBefore: Math.min(notBefore, until), until };
}

function cueOf(finding: Finding): Cue | undefined {
  if (finding.kind === 'act') return finding.heldBy?.cue;
  return finding.kind === 'wait' ? finding.cue : undefined;
}

/**
 * Gives the rest of a watch while it shows that the wait goes on. It can only prolong a wait: its end, and any error,
 * are left to a look.
 */
export async function stillWaiting(
  families: readonly Family[],
  context: Context,
  state: RunState,
  watch: Watch | undefined,
): Promise<Watch | undefined> {
  if (!watch || Date.now() >= watch.until || isOutOfTime(state)) return undefined;
  const reader = newReader(limited(context, lookLimits(state)));
  const known = new Map(families.flatMap(({ probes = {} }) => Object.entries(probes)));
  try {
    // Stopping an execution ends its waits. A run with a record in files can only be told through those.
    if (!context.storeOn && (await isStopped(context.store, state.run.id))) return undefined;
    if (Date.now() < watch.notBefore) return watch;
    for (const [place, { probe, within = '', keys }] of watch.probes.entries()) {
      if (await known.get(probe)?.(reader, keys, within)) return { ...watch, probes: watch.probes.slice(place) };
    }
  } catch {}
  return undefined;
}
