import { DRAIN_STEPS, PLAN, RESTORE_STEP, SIGNAL, VERIFY } from '../functions/machine-tasks';

/** Draws a drain's path, one Task a line, with each Task's Choice and Wait folded into a loop sign. */
export function drawnGraph(): string {
  const asides = new Map([
    [PLAN, `or ${RESTORE_STEP.title}`],
    [VERIFY, 'or back to the steps that have work'],
  ]);
  const lines = [PLAN, ...DRAIN_STEPS, VERIFY, SIGNAL].map((task) => {
    const line = `${task === PLAN ? '●' : '▼'} ${task.title} ↻`;
    const aside = task.family ? `   ${task.family}` : asides.has(task) && `─▶ ${asides.get(task)}`;
    return aside ? line.padEnd(36) + aside : line;
  });
  return lines.join('\n');
}
