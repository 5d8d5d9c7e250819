import { BASELINE_NAMES, BASELINES, type Baseline } from './baselines';
import { targetSeconds } from './floor';
import type { Result } from './measure';

export function figure(value: number, decimals = 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** Markdown that reads as a table in a terminal too. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = headings.map((_, column) =>
    Math.max(3, ...[headings, ...rows].map((row) => row[column]?.length ?? 0)),
  );
  const aligned = (row: readonly string[]): string[] =>
    widths.map((width, column) => (column === 0 ? row[0]?.padEnd(width) : row[column]?.padStart(width)) ?? '');
  const rule = widths.map((width, column) => (column === 0 ? '' : ':').padStart(width, '-'));
  return [aligned(headings), rule, ...rows.map(aligned)].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function against(seconds: number, target: number): string {
  return `${figure(seconds, 1)}${seconds > target ? ', over' : ''}`;
}

function baselineText({ seconds, failure }: Baseline): string {
  return `${seconds === null ? 'never' : figure(seconds, 1)}${failure ? ', fails' : ''}`;
}

export function timesTable(results: readonly Result[]): string {
  const headings = [
    'Workload',
    'Floor',
    'Target',
    'predestroy',
    ...BASELINE_NAMES.map((name) => BASELINES[name].title),
  ];
  const rows = results.map(({ workload, seconds, floorSeconds, baselines }) => [
    workload,
    figure(floorSeconds, 1),
    figure(targetSeconds(floorSeconds), 1),
    against(seconds, targetSeconds(floorSeconds)),
    ...BASELINE_NAMES.map((name) => {
      const baseline = baselines[name];
      if (!baseline) return '';
      const wins = !baseline.failure && baseline.seconds !== null && baseline.seconds < seconds;
      return `${baselineText(baseline)}${wins ? ', wins' : ''}`;
    }),
  ]);
  const failures = results.flatMap(({ workload, baselines }) =>
    BASELINE_NAMES.filter((name) => baselines[name]?.failure).map(
      (name) => `- ${BASELINES[name].title}, on ${workload}: ${baselines[name]?.failure}`,
    ),
  );
  return [table(headings, rows), failures.join('\n')].filter(Boolean).join('\n\n');
}

export function usageTable(results: readonly Result[]): string {
  return table(
    ['Workload', 'API calls', 'Transitions', 'History events', 'US cents'],
    results.map(({ workload, apiCalls, transitions, historyEvents, usd }) => [
      workload,
      ...[apiCalls, transitions, historyEvents].map((count) => figure(count)),
      figure(usd * 100, 2),
    ]),
  );
}
