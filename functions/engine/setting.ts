import type { Access } from '../aws';
import type { Lifetime } from '../record';
import type { Change, Json } from '../request';
import { type Act, act, type Guarded, type Look } from './findings';
import type { Reader } from './reader';

export interface Reading<Value extends Json> {
  readonly value: Value;
  readonly touches: readonly Guarded[];
  /** By AWS's clock. Values from before then were another resource's. */
  readonly createdAt?: number;
}

export interface Temporary<Value extends Json> {
  readonly noun: string;
  /** What the run does to it: "lowered". */
  readonly changed: string;
  /** The delete needs it, so after `ready` it goes back only through `restore`. */
  readonly outlastsReady?: boolean;
  /** The resources on which the run has changed it and no longer needs it. Many then go back while it still waits. */
  spent?(look: Look): Promise<string[]>;
  /** The command that sets it. */
  command(resource: string, value: Value): string;
  /** Whether a value that is not ours could be that of a run with another record. */
  looksLikeAnotherRun?(theirs: Value, ours: Value): boolean;
}

/** A value that a run changes and can put back. Its access is what putting it back needs. */
export interface Setting<Locator extends Json = Json, Value extends Json = Json> extends Access {
  /** Stored in run records, so it never changes. */
  readonly name: string;
  /** It goes back when the run ends, and not only through `restore`. */
  readonly temporary?: Temporary<Value>;
  /** Gives `undefined` once the resource is gone. */
  read(reader: Reader, locator: Locator): Promise<Reading<Value> | undefined>;
  write(reader: Reader, locator: Locator, value: Value): Promise<unknown>;
  /** The part of an old value that can still go back, and why not all of it. */
  usable?(reader: Reader, locator: Locator, value: Value): Promise<{ value: Value; why?: string }>;
  /**
   * For a resource that has neither an id of its own nor a creation time: a sign that these owners of it have been made
   * again since then, by AWS's clock. It is worded to follow "but".
   */
  whyRemade?(reader: Reader, owners: readonly string[], since: number): Promise<string | undefined>;
}

interface SettingChange<Locator extends Json, Value extends Json> extends Change {
  readonly locator: Locator;
  readonly owners: readonly string[];
  readonly touches: readonly Guarded[];
  readonly from: Value;
  readonly to: Value;
}

export function changeSetting<Locator extends Json, Value extends Json>(
  reader: Reader,
  setting: Setting<Locator, Value>,
  { locator, owners, touches, ...change }: SettingChange<Locator, Value>,
): Act {
  const { resource, from: original, to: ours } = change;
  return act({
    changes: [change],
    touches,
    oldValues: [{ shelf: lifetimeOf(setting), setting: setting.name, resource, locator, owners, original, ours }],
    apply: () => setting.write(reader, locator, ours),
  });
}

export function lifetimeOf({ temporary }: Setting): Lifetime {
  return temporary ? 'temporary' : 'lasting';
}
