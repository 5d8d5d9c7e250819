import type { Account } from '../../simulator/account';

/** The functions that the released definition calls in a drain, in its order. An execution keeps its definition. */
export const RELEASED_STEPS = [
  'start-emr-termination',
  'hold-launchers',
  'scale-to-zero',
  'stop-tasks',
  'deregister-instances',
  'empty-hosts',
  'detach-providers',
  'wait-for-emr',
  'verify',
  'signal',
];

/** Takes a released execution from this step to its report, through the deployed functions. */
export function finishInFlight(account: Account, first: string, payload) {
  const execution = { name: payload.run.id, startTime: new Date(payload.run.startedAt).toISOString() };
  return account.clock.run(async () => {
    let [step, state] = [first, payload];
    for (;;) {
      const event = step === 'signal' ? { state, execution } : state;
      const request = { FunctionName: `predestroy-${step}`, Payload: Buffer.from(JSON.stringify(event)) };
      const { Payload, FunctionError } = await account.call<{ Payload; FunctionError }>('lambda', 'Invoke', request);
      if (FunctionError) throw new Error(`${step} crashed: ${Buffer.from(Payload)}`);
      state = JSON.parse(Buffer.from(Payload).toString());
      if (state.next === 'succeed' || state.next === 'fail') return state.report ?? JSON.parse(state.cause);
      if (state.next === 'proceed') step = RELEASED_STEPS[RELEASED_STEPS.indexOf(step) + 1];
      else if (state.next === 'drain') step = RELEASED_STEPS[0];
      else if (state.next === 'verify' || state.next === 'signal') step = state.next;
      // Each Choice's default is its Wait.
      else await account.clock.sleep(state.waitSeconds);
    }
  });
}
