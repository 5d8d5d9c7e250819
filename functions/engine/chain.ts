import { unique } from '../collections';
import type { Action } from '../request';
import { type Catalog, type Family, familiesIn, PHASES, type Step, settingsIn } from './family';
import { type Act, type Finding, type Look, ofKind, type Survey } from './findings';
import { restoreSurvey } from './restore/surveys';
import type { Turn } from './run-state';

// A function's name has 64 characters, of which the deployment's name may take 40.
const LONGEST_ID = 23;

// Signal puts fewer back in a moment.
const WORTH_A_TURN = 10;

export const RESTORE_ID = 'restore-settings';

/** A step, with the families whose reads and guards go with it. */
export interface ChainedStep extends Step {
  readonly families: readonly Family[];
}

export function drainSteps(families: readonly Family[]): ChainedStep[] {
  const steps = families.flatMap((family) => family.steps.map((step) => ({ ...step, families: [family] })));
  const tooLong = steps.find(({ id }) => id.length > LONGEST_ID);
  if (tooLong) throw new Error(`The step id ${tooLong.id} has more than ${LONGEST_ID} characters.`);
  return steps.toSorted((left, right) => PHASES.indexOf(left.phase) - PHASES.indexOf(right.phase));
}

/** Families go back in the reverse of their order: one that needs another may have changed what that one starts. */
export function restoreStep(families: readonly Family[]): ChainedStep {
  const surveys = settingsIn(families.toReversed()).map(restoreSurvey);
  return { id: RESTORE_ID, title: 'Restore settings', phase: 'release', surveys, families };
}

/** Plan and Verify run all of an action's surveys, so that preview, run and proof cannot disagree. */
export function surveysFor(action: Action, families: readonly Family[]): readonly Survey[] {
  if (action === 'restore') return restoreStep(families).surveys;
  if (action !== 'drain') return families.flatMap(({ waits }) => waits?.[action] ?? []);
  return unique([
    ...drainSteps(families).flatMap(({ surveys }) => surveys),
    ...families.flatMap(({ checks = [] }) => checks),
  ]);
}

export function surveysOf(catalog: Catalog, { request: { action }, scope }: Look): readonly Survey[] {
  return surveysFor(action, action === 'drain' ? familiesIn(catalog, scope) : catalog.families);
}

export type Found = ReadonlyMap<Survey, readonly Finding[]>;

export async function findAll(look: Look, surveys: readonly Survey[]): Promise<Found> {
  return new Map(await Promise.all(surveys.map(async (survey) => [survey, await survey.find(look)] as const)));
}

export function findingsIn(found: Found, surveys: Iterable<Survey> = found.keys()): Finding[] {
  return [...surveys].flatMap((survey) => found.get(survey) ?? []);
}

/** The steps that have something to do. One that only waits has, if its family has something to write. */
export function turnsFor(catalog: Catalog, { request: { action }, scope }: Look, found: Found): Turn[] {
  if (action !== 'drain') return action === 'restore' ? [{ step: RESTORE_ID, family: '' }] : [];
  const families = familiesIn(catalog, scope);
  const actsOf = ({ steps }: Family): Act[] =>
    steps.flatMap(({ surveys }) => ofKind('act', findingsIn(found, surveys)));
  const busy = drainSteps(families).filter(({ surveys, families: own }) =>
    surveys.some(({ writes }) => writes)
      ? findingsIn(found, surveys).some(({ kind }) => kind !== 'skip')
      : own.flatMap(actsOf).length > 0,
  );
  const returning = families.find((family) => {
    const early = settingsIn([family]).flatMap(({ name, temporary }) => (temporary?.spent ? name : []));
    const values = actsOf(family).flatMap(({ oldValues = [] }) => oldValues);
    return values.filter(({ setting }) => early.includes(setting)).length >= WORTH_A_TURN;
  });
  // Work that follows from another family's keeps its place among that family's steps.
  const queueOf = ({ contract: { name, needs = [] }, isLinked }: Family): string =>
    (isLinked?.(scope) && needs[0]) || name;
  return [
    ...busy.map(({ id, families: [family] }) => ({ step: id, family: family ? queueOf(family) : '' })),
    ...(returning ? [{ step: RESTORE_ID, family: queueOf(returning) }] : []),
  ];
}
