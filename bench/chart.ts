import { BASELINE_NAMES, BASELINES } from './baselines';
import type { Result } from './measure';
import { figure } from './tables';

const WIDTH = 860;
const PLOT = { left: 250, width: 490, top: 66 };
const ROW = 18;
const PANEL = ROW * (BASELINE_NAMES.length + 2);
const COLOURS = { own: '#0b62c4', other: '#a6adb6', text: '#1f2328', faint: '#59636e', floor: '#c2410c' };

interface Bar {
  readonly title: string;
  readonly seconds: number | null;
  readonly failure?: string | null;
}

/** Each workload has a linear scale of its own, since the times run from 20 seconds to over an hour. */
export function chart(all: readonly Result[]): string {
  const results = all.filter(({ baselines }) => Object.keys(baselines).length > 0);
  const height = PLOT.top + results.length * PANEL;
  const title = 'Simulated seconds until nothing blocks the destroy';
  const note = 'Shorter is better. Grey bars are models of other tools. Each workload has its own scale.';
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="${COLOURS.text}">`,
    `<title>${title}</title>`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    `<text x="16" y="26" font-size="16" font-weight="bold">${title}</text>`,
    `<text x="16" y="46" fill="${COLOURS.faint}">${note}</text>`,
    floorMark(WIDTH - 60, 34, 50),
    `<text x="${WIDTH - 52}" y="46" fill="${COLOURS.faint}">floor</text>`,
    ...results.flatMap((result, index) => panel(result, PLOT.top + index * PANEL)),
    '</svg>',
  ].join('\n')}\n`;
}

function panel({ workload, seconds, floorSeconds, baselines }: Result, top: number): string[] {
  const bars: Bar[] = [
    { title: 'predestroy', seconds },
    ...BASELINE_NAMES.map((name) => ({ title: BASELINES[name].title, seconds: null, ...baselines[name] })),
  ];
  const scale = PLOT.width / Math.max(...bars.map((bar) => bar.seconds ?? 0));
  const floorAt = Math.round(PLOT.left + floorSeconds * scale);
  return [
    `<text x="16" y="${top + 12}" font-size="13" font-weight="bold">${workload}</text>`,
    ...bars.flatMap((bar, index) => {
      const [y, width] = [top + index * ROW, Math.round((bar.seconds ?? 0) * scale)];
      const label = `${bar.seconds === null ? 'never' : figure(bar.seconds)}${bar.failure ? ', fails' : ''}`;
      return [
        `<text x="${PLOT.left - 8}" y="${y + 12}" text-anchor="end">${bar.title}</text>`,
        `<rect x="${PLOT.left}" y="${y + 1}" width="${width}" height="14" fill="${index === 0 ? COLOURS.own : COLOURS.other}"/>`,
        `<text x="${Math.max(PLOT.left + width, floorAt) + 6}" y="${y + 12}">${label}</text>`,
      ];
    }),
    floorMark(floorAt, top - 2, top + bars.length * ROW),
  ];
}

function floorMark(x: number, top: number, bottom: number): string {
  return `<path d="M${x} ${top}V${bottom}" stroke="${COLOURS.floor}" stroke-width="1.5"/>`;
}
