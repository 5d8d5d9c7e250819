import type { Access } from '../aws';
import type { Scope } from '../record';
import { type Action, type Contract, familiesNamed, RequestRules, type TargetKind } from '../request';
import type { Act, Guarded, Look, Probe, Refusal, Skip, Survey } from './findings';
import type { Setting } from './setting';
import type { FoundTarget, Locator } from './targets/locator';

export const PHASES = ['start', 'stop', 'empty', 'release'] as const;

export interface Step {
  /** Names its function, so it never changes. */
  readonly id: string;
  /** Names its state. */
  readonly title: string;
  /** Slow work on AWS's side belongs in `start`, and Verify waits for it. */
  readonly phase: (typeof PHASES)[number];
  /** Each starts once the writes of those before it have been accepted. */
  readonly surveys: readonly Survey[];
  /** What its look has shown that would spare later steps many reads. It replaces what was learnt before. */
  learn?(look: Look): Promise<Partial<Scope> | undefined>;
}

/** A group of AWS resources that is read, guarded and cleared together. */
export interface Family {
  readonly contract: Contract;
  /** What any of its code may read. */
  readonly reads: Required<Access>['reads'];
  /** What only Plan reads. */
  readonly planReads?: Access['reads'];
  readonly locators: Partial<Record<TargetKind, Locator>>;
  /** Its part of a drain's scope. */
  freeze?(look: Look): Promise<Partial<Scope>>;
  /** More of it, once the surveys have run. */
  freezeAfterSurveys?(look: Look, acts: readonly Act[]): Promise<Partial<Scope>>;
  /** It has work although none of the targets is its own. */
  isLinked?(scope: Scope): boolean;
  /** Runs before all else. A skip means that this is no teardown, and ends the run `unchanged`. */
  signsOfLife?(look: Look): Promise<(Skip | Refusal)[]>;
  /** Plan's guards, beside those on the targets' own tags. */
  guard?(look: Look, found: FoundTarget[]): Promise<{ touched?: Guarded[]; refusals?: Refusal[] }>;
  /** Their tags stop each of its writes, whatever the write is on. */
  alwaysGuarded?(look: Look): Promise<Guarded[]>;
  /** Their tags are read once more before `ready`. */
  guardedAtEnd?(look: Look): Promise<Guarded[]>;
  /** Tries the reads that only later looks make, so that a denial comes before the first write. */
  rehearse?(look: Look, acts: readonly Act[]): Promise<void>;
  readonly steps: readonly Step[];
  /** What only time can clear, and guards that no step needs. Plan and Verify run these too. */
  readonly checks?: readonly Survey[];
  /** By the names that its waits' cues give. */
  readonly probes?: Readonly<Record<string, Probe>>;
  /** In the order in which they go back. */
  readonly settings?: readonly Setting[];
  /** The surveys of actions that only wait. */
  readonly waits?: Partial<Record<Action, readonly Survey[]>>;
}

/** Every family's contract, and the families whose code is at hand. Each comes after those that it needs. */
export interface Catalog {
  readonly requests: RequestRules;
  readonly contracts: readonly Contract[];
  readonly families: readonly Family[];
}

export function catalogOf(folders: readonly { contract: Contract; family?: Family }[]): Catalog {
  const depthOf = ({ needs = [] }: Contract): number =>
    Math.max(
      0,
      ...folders.filter(({ contract }) => needs.includes(contract.name)).map((one) => depthOf(one.contract) + 1),
    );
  const rankOf = ({ contract }: (typeof folders)[number]): string =>
    `${Number(contract.optional ?? false)} ${depthOf(contract)} ${contract.name}`;
  const sorted = folders.toSorted((left, right) => (rankOf(left) < rankOf(right) ? -1 : 1));
  const contracts = sorted.map(({ contract }) => contract);
  return { requests: new RequestRules(contracts), contracts, families: sorted.flatMap(({ family }) => family ?? []) };
}

/** With only the optional families that a deployment names. */
export function narrowed(catalog: Catalog, names: readonly string[]): Catalog {
  const { include } = catalog.requests.words;
  const stray = names.find((name) => !include.includes(name));
  if (stray !== undefined) throw new Error(`"${stray}" is not a family. Give any of ${include.join(', ')}.`);
  const named = familiesNamed(catalog.contracts, names);
  return {
    ...catalog,
    families: catalog.families.filter(({ contract }) => !contract.optional || named.includes(contract)),
  };
}

/** The families that a run has work for. */
export function familiesIn({ families }: Catalog, scope: Scope): Family[] {
  const hasTargets = (kind: string): boolean => scope.targets[kind as TargetKind]?.length > 0;
  return families.filter(
    ({ contract, isLinked }) => Object.keys(contract.targets).some(hasTargets) || isLinked?.(scope),
  );
}

export function locatorOf({ families }: Catalog, kind: TargetKind): Locator {
  // Plan rejects a request for a family that is not at hand, so there are no targets of its kinds.
  return families.map(({ locators }) => locators[kind]).find(Boolean) ?? { find: async () => [] };
}

export function settingsIn(families: readonly Family[]): Setting[] {
  return families.flatMap(({ settings = [] }) => settings);
}
