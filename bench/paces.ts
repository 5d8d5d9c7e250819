import type { Profile } from '../simulator/core/settings';
import { looseTargetSeconds } from './floor';
import { time } from './measure';
import { against, figure, table } from './tables';

const PACES = { Halved: 0.5, Doubled: 2 };

/** Shows that no wait is tuned to a duration. */
export async function pacesTable(names: readonly string[], profile: Profile): Promise<string> {
  const rows: string[][] = [];
  for (const name of names) {
    const row = [name];
    for (const pace of Object.values(PACES)) {
      const { seconds, floorSeconds } = await time(name, profile, pace);
      const target = looseTargetSeconds(floorSeconds);
      row.push(figure(floorSeconds, 1), figure(target, 1), against(seconds, target));
    }
    rows.push(row);
  }
  return table(
    ['Workload', ...Object.keys(PACES).flatMap((title) => [`${title}: floor`, 'target', 'predestroy'])],
    rows,
  );
}
