import { PassThrough } from 'node:stream';
import { progressView } from '../../cli/display/progress';
import { progressAfter } from '../../cli/runners/runner';

const WAITS = { next: 'switch', progress: { left: 2 } } as const;

/** Two steps take turns for ten seconds, and then each finishes. */
function linesOf(isLive: boolean) {
  const lines: string[] = [];
  const plain = (text: string) => text;
  const colors = { green: plain, red: plain, cyan: plain, dim: plain };
  const view = progressView({ isLive, colors, width: 80, output: new PassThrough(), line: (text) => lines.push(text) });
  for (let seconds = 0; seconds < 12; seconds += 1) {
    const step = seconds % 2 ? 'Wait for EMR TERMINATED' : 'Stop tasks';
    view.update({ step, seconds });
    view.update(progressAfter(step, seconds + 0.5, seconds < 10 ? WAITS : { next: 'proceed' }));
  }
  view.close(true);
  return lines;
}

test('a log has one line for each step that takes turns', () => {
  expect(linesOf(false)).toEqual([
    expect.stringContaining('Stop tasks: 2 left'),
    expect.stringContaining('Wait for EMR TERMINATED: 2 left'),
  ]);
});

test('a screen ticks each of them once, when it has finished', () => {
  expect(linesOf(true).filter((line) => line.includes('✓'))).toEqual([
    expect.stringContaining('Stop tasks'),
    expect.stringContaining('Wait for EMR TERMINATED'),
  ]);
});
