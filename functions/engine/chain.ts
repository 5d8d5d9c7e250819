import { unique } from '../collections';
import type { Action } from '../request';
import { type Catalog, type Family, familiesIn, PHASES, type Step, settingsIn } from './family';
import type { Look, Survey } from './findings';
import { restoreSurvey } from './restore/surveys';

// A function's name has 64 characters, of which the deployment's name may take 40.
const LONGEST_ID = 23;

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
