import { clearLine, clearScreenDown, cursorTo, moveCursor } from 'node:readline';
import wrapAnsi from 'wrap-ansi';
import { PLAN, VERIFY } from '../../functions/machine-tasks';
import { printable, shortened } from '../../functions/text';
import type { Progress } from '../runners/runner';
import { clockTime, labelOf } from './names';
import type { Terminal } from './terminal';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 125;
const MOST_DETAIL_LINES = 4;
// Some CI systems end a job that has been silent for a few minutes.
const HEARTBEAT_SECONDS = 60;
// A step that finds nothing to do ends sooner, and its name would only flicker.
const NAMELESS_MS = 4000;

export interface ProgressView {
  update(progress: Progress): void;
  /** `finished` is whether the step in hand did its work. */
  close(finished: boolean): void;
}

export function progressView(terminal: Terminal): ProgressView {
  return terminal.isLive ? new LiveView(terminal) : new LogView(terminal);
}

/** Shows nothing but the retries of a dry run, under a note on a screen. */
export function previewView(terminal: Terminal): ProgressView {
  const log = new LogView(terminal);
  const note = (): unknown =>
    terminal.isLive && terminal.output.write(terminal.colors.dim('Looking at the account...'));
  const close = (): void => {
    if (!terminal.isLive) return;
    cursorTo(terminal.output, 0);
    clearLine(terminal.output, 0);
  };
  note();
  return {
    update(progress) {
      if (progress.look !== 'retrying') return;
      close();
      log.update(progress);
      note();
    },
    close,
  };
}

function hasWork({ step, look, pending }: Progress): boolean {
  return step === PLAN.title || step === VERIFY.title || pending !== undefined || look === 'busy';
}

function statusOf({ look, pending }: Progress): string {
  if (look === 'retrying') return ': retrying';
  return pending ? `: ${pending.left} left` : '';
}

/** A line for each step that has work, and another whenever what is left changes. */
class LogView implements ProgressView {
  private last?: Progress;
  /** The last line of each step that takes turns with others. */
  private readonly unfinished = new Map<string, Progress>();

  constructor(private readonly terminal: Terminal) {}

  update(progress: Progress): void {
    const { step, seconds, pending } = progress;
    const last = this.unfinished.get(step) ?? this.last;
    if (progress.givesWay) this.unfinished.set(step, last?.step === step ? last : progress);
    else if (progress.look && !pending) this.unfinished.delete(step);
    const isDue = (): boolean =>
      !last || statusOf(progress) !== statusOf(last) || seconds - last.seconds >= HEARTBEAT_SECONDS;
    if (!hasWork(progress) || (step === last?.step && !(pending && isDue()))) return;
    this.last = progress;
    if (this.unfinished.has(step)) this.unfinished.set(step, progress);
    const example = exampleOf(progress);
    const isRepeat = step === last?.step && example === exampleOf(last);
    this.terminal.line(
      `[${clockTime(seconds)}] ${step}${statusOf(progress)}${example && !isRepeat ? `. ${example}` : ''}`,
    );
  }

  close(): void {}
}

/** Finished steps stay on the screen, and the one in hand is drawn again below them. */
class LiveView implements ProgressView {
  private current?: Progress;
  private hadWork = false;
  private hasGivenWay = false;
  private heardAt = 0;
  private drawnLines = 0;
  private frame = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly terminal: Terminal) {}

  update(progress: Progress): void {
    const { current } = this;
    const isSameStep = progress.step === current?.step;
    if (isSameStep) this.hadWork ||= hasWork(progress);
    if (isSameStep && progress.look) this.hasGivenWay = progress.givesWay ?? false;
    if (isSameStep && progress.seconds === current.seconds && !progress.pending) return;
    if (!isSameStep || progress.seconds !== current.seconds) this.heardAt = Date.now();
    if (!isSameStep) {
      this.settle(this.terminal.colors.green('✓'), progress.seconds, true);
      this.hadWork = hasWork(progress);
      this.hasGivenWay = progress.givesWay ?? false;
    }
    this.current = isSameStep && !progress.pending ? { ...current, seconds: progress.seconds } : progress;
    this.draw();
  }

  close(finished: boolean): void {
    const { green, red } = this.terminal.colors;
    this.settle(finished ? green('✓') : red('✗'), this.seconds());
    this.current = undefined;
  }

  private seconds(): number {
    return (this.current?.seconds ?? 0) + (Date.now() - this.heardAt) / 1000;
  }

  private settle(mark: string, seconds: number, isTurn = false): void {
    this.erase();
    if (this.current && this.hadWork && !(this.hasGivenWay && isTurn))
      this.terminal.line(this.row(mark, this.current.step, seconds));
  }

  private draw(): void {
    const { current, terminal } = this;
    if (!current) return;
    const { cyan, dim } = terminal.colors;
    const isNamed = this.hadWork || Date.now() - this.heardAt >= NAMELESS_MS;
    const title = isNamed ? current.step + statusOf(current) : 'Working';
    const lines = [this.row(cyan(SPINNER.charAt(this.frame % SPINNER.length)), title, this.seconds())];
    // The end of an error names the endpoint, so it is wrapped where a resource's line is cut.
    const example = exampleOf(current);
    const details =
      current.look === 'retrying' ? wrapAnsi(example, Math.max(4, terminal.width - 12), { hard: true }) : example;
    if (details)
      lines.push(...details.split('\n', MOST_DETAIL_LINES).map((line) => dim(this.cut(' '.repeat(11) + line, 0))));
    this.erase();
    terminal.line(lines.join('\n'));
    this.drawnLines = lines.length;
    this.timer = setTimeout(() => {
      this.frame += 1;
      this.draw();
    }, FRAME_MS);
  }

  private row(mark: string, text: string, seconds: number): string {
    return `${this.terminal.colors.dim(clockTime(seconds).padStart(6))} ${mark} ${this.cut(text, 9)}`;
  }

  /** A line that wrapped would throw out the count of lines to erase. */
  private cut(text: string, used: number): string {
    return shortened(text, Math.max(4, this.terminal.width - used - 1));
  }

  private erase(): void {
    clearTimeout(this.timer);
    if (this.drawnLines === 0) return;
    const { output } = this.terminal;
    moveCursor(output, 0, -this.drawnLines);
    cursorTo(output, 0);
    clearScreenDown(output);
    this.drawnLines = 0;
  }
}

function exampleOf({ step, pending }: Progress): string {
  const example = pending?.example;
  if (example?.resource === step) return printable(example.reason);
  return example
    ? `${labelOf(example.resource).replace(/[\da-f]{24}([\da-f]{8})$/, '…$1')}: ${printable(example.reason)}`
    : '';
}
