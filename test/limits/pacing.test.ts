import { eachOf } from '../../functions/aws';
import { Pacer } from '../../functions/aws/pacing';
import { Account } from '../../simulator/account';

const DOCUMENTED = { burst: 50, perSecond: 5, operations: /./ };

/** Sends 200 calls of 50 ms into a bucket of the documented size, which refills at this rate. */
async function sendAll(perSecond: number) {
  const { clock } = new Account();
  const pacer = new Pacer(DOCUMENTED);
  const startedAt = clock.now();
  let [accepted, throttled] = [0, 0];
  const send = async () => {
    await pacer.getSendToken();
    const hasToken = accepted + 1 <= DOCUMENTED.burst + ((clock.now() - startedAt) / 1000) * perSecond;
    accepted += Number(hasToken);
    throttled += Number(!hasToken);
    await clock.sleep(0.05);
    pacer.updateClientSendingRate(hasToken ? {} : { errorType: 'THROTTLING' });
    if (!hasToken) await send();
  };
  await clock.run(() => eachOf(Array(200), send));
  return { throttled, seconds: (clock.now() - startedAt) / 1000 };
}

test('a bucket is used at its rate, with next to no throttled call', async () => {
  const { throttled, seconds } = await sendAll(5);
  expect(throttled).toBeLessThanOrEqual(3);
  expect(seconds).toBeLessThan(31);
});

test('an account with a higher limit is not held to the documented one', async () => {
  const { throttled, seconds } = await sendAll(50);
  expect(throttled).toBe(0);
  expect(seconds).toBeLessThan(9);
});
