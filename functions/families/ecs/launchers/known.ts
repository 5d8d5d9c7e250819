import type { Act, Look, Setting } from '../../../engine';
import type { Json } from '../../../request';

declare module '../../../record/scope' {
  interface Scope {
    /** The rules and schedules that Plan found to disable, by setting. The first release stored none. */
    readonly launchers?: Readonly<Record<string, readonly Json[]>>;
  }
}

export function launchersIn(acts: readonly Act[], settings: readonly Setting[]): Record<string, Json[]> {
  const values = acts.flatMap(({ oldValues = [] }) => oldValues);
  const locatorsOf = (name: string): Json[] =>
    values.filter(({ setting }) => setting === name).map((one) => one.locator);
  return Object.fromEntries(settings.map(({ name }) => [name, locatorsOf(name)]));
}

/** Gives none when the account has to be searched: a cluster does not know what starts tasks in it. */
export function knownLaunchers<Name extends Json>(look: Look, { name }: Setting<Name>): readonly Name[] | undefined {
  return look.isThorough ? undefined : (look.scope.launchers?.[name] as readonly Name[] | undefined);
}
