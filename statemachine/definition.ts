import type { Next } from '../functions/engine/run-state';
import type { MachineTask } from '../functions/engine/step-task';
import type { MachineTasks } from '../functions/engine/tasks';
import { MACHINE, PLAN, SIGNAL, VERIFY } from '../functions/machine-tasks';
import { LIMITS, STATUSES } from '../functions/request';

export interface State {
  readonly Type: 'Task' | 'Choice' | 'Wait' | 'Pass' | 'Succeed' | 'Fail';
  readonly Next?: string;
  readonly Default?: string;
  readonly Choices?: readonly { readonly Variable: string; readonly StringEquals: string; readonly Next: string }[];
  readonly [field: string]: unknown;
}

export interface Definition {
  readonly Comment: string;
  readonly StartAt: string;
  readonly TimeoutSeconds: number;
  readonly States: Readonly<Record<string, State>>;
}

export type FunctionArns = (task: MachineTask) => string;

const EXECUTION = { 'name.$': '$$.Execution.Name', 'startTime.$': '$$.Execution.StartTime' };
const WHICH_STEP = 'Which step?';
const ANOTHER_FAMILY = 'Give way to another family';
const DATA_LIMIT = 'States.DataLimitExceeded';

const RETRY = [
  { ErrorEquals: [DATA_LIMIT], MaxAttempts: 0 },
  // A function that has been idle for weeks fails until it has woken, which has taken up to 106 seconds.
  // These waits add up to 2 + 4 + 8 + 16 + 6 x 30 = 210 seconds.
  {
    ErrorEquals: [
      'Lambda.CodeArtifactUserPendingException',
      'Lambda.ResourceNotReadyException',
      'Lambda.TooManyRequestsException',
    ],
    IntervalSeconds: 2,
    BackoffRate: 2,
    MaxDelaySeconds: 30,
    MaxAttempts: 10,
  },
  // Handlers answer AWS's errors themselves, so what is left is a crash or a timeout. Every task is safe to repeat.
  { ErrorEquals: ['States.ALL'], IntervalSeconds: 1, BackoffRate: 2, MaxAttempts: 5 },
];

/** JSONPath with no variables and direct Lambda ARNs: the subset that interpreters other than AWS's can run too. */
export function definition(arnOf: FunctionArns, { drain, restore }: MachineTasks = MACHINE): Definition {
  const steps = [...drain, restore];
  const starts = { drain: WHICH_STEP, restore: WHICH_STEP };
  const ends = { verify: VERIFY.title, signal: SIGNAL.title };
  const loop = (task: MachineTask, routes: Routes, fields: object = {}): Definition['States'] =>
    loopStates(task, arnOf(task), routes, { Catch: catchAll(SIGNAL.title, '$.crash'), ...fields });
  return {
    Comment: 'predestroy: clears what would make a destroy or a stack delete hang or fail.',
    StartAt: 'Begin',
    // Only a backstop, an hour past the longest deadline: a run that ends here gets no state to put delays back.
    TimeoutSeconds: (LIMITS.timeoutMinutes + 60) * 60,
    States: Object.assign(
      // Plan takes its own last result as the count of its tries, so the request must not stand in its place.
      { Begin: { Type: 'Pass', Result: {}, Next: PLAN.title } },
      loop(
        PLAN,
        { ...starts, ...ends },
        {
          Parameters: { 'input.$': '$$.Execution.Input', 'previous.$': '$', execution: EXECUTION },
          // The input may be anything, so there may be no object to add the error to.
          Catch: [
            { ErrorEquals: [DATA_LIMIT], Next: SIGNAL.title },
            { ErrorEquals: ['States.ALL'], Next: 'Plan crashed' },
          ],
        },
      ),
      // A run has only the steps that have something to do, and one that waits lets the other families go on.
      {
        [WHICH_STEP]: {
          Type: 'Choice',
          Choices: steps.map(({ id, title }) => ({ Variable: '$.step', StringEquals: id, Next: title })),
          Default: VERIFY.title,
        },
        [ANOTHER_FAMILY]: { Type: 'Wait', SecondsPath: '$.waitSeconds', Next: WHICH_STEP },
      },
      ...steps.map((task) => loop(task, { proceed: WHICH_STEP, switch: ANOTHER_FAMILY, ...ends })),
      loop(VERIFY, { ...starts, signal: SIGNAL.title }),
      loop(
        SIGNAL,
        { succeed: 'Keep the report', fail: 'Failed' },
        {
          Parameters: { 'state.$': '$', execution: EXECUTION },
          Catch: catchAll('Could not signal'),
        },
      ),
      {
        // The input may hold a task token that is waiting for an answer.
        'Plan crashed': {
          Type: 'Pass',
          Parameters: { 'crash.$': '$', 'input.$': '$$.Execution.Input' },
          Next: SIGNAL.title,
        },
        // A Succeed state may have an OutputPath itself, but cfn-lint rejects that.
        'Keep the report': { Type: 'Pass', OutputPath: '$.report', Next: 'Succeeded' },
        Succeeded: { Type: 'Succeed' },
        Failed: { Type: 'Fail', ErrorPath: '$.error', CausePath: '$.cause' },
        'Could not signal': { Type: 'Fail', Error: STATUSES.blocked.error, Cause: UNSIGNALLED_CAUSE },
      },
    ),
  };
}

/** For CloudFormation, which puts each function's ARN in the place of its placeholder. */
export function definitionString(tasks: MachineTasks): string {
  return JSON.stringify(definition((task) => `\${${placeholderFor(task)}}`, tasks));
}

export function placeholderFor({ id }: MachineTask): string {
  return id.replaceAll('-', '_');
}

export const UNSIGNALLED_CAUSE =
  "The function that writes the report kept failing. See predestroy's logs, then run again.";

type Routes = Partial<Record<Next | 'succeed' | 'fail', string>>;

/** A Task that looks once, a Choice on what it says, and a Wait that leads back to it. */
function loopStates(task: MachineTask, arn: string, routes: Routes, fields: object): Definition['States'] {
  const [choice, wait] = [`${task.title}: what next?`, `${task.title}: wait`];
  return {
    // The state allows a little longer than the function, so that the function's own timeout is the one reported.
    [task.title]: {
      Type: 'Task',
      Resource: arn,
      TimeoutSeconds: task.timeoutSeconds + 15,
      Retry: RETRY,
      ...fields,
      Next: choice,
    },
    [choice]: {
      Type: 'Choice',
      Choices: Object.entries(routes).map(([next, state]) => ({ Variable: '$.next', StringEquals: next, Next: state })),
      Default: wait,
    },
    [wait]: { Type: 'Wait', SecondsPath: '$.waitSeconds', Next: task.title },
  };
}

/** `States.ALL` is documented to miss the data limit. */
function catchAll(Next: string, ResultPath?: string): object[] {
  return [DATA_LIMIT, 'States.ALL'].map((error) => ({ ErrorEquals: [error], ...(ResultPath && { ResultPath }), Next }));
}
