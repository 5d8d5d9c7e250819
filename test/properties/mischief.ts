import type { Account, Call } from '../../simulator/account';
import type { Injected } from '../../simulator/core/chances';
import type { Operation } from '../../simulator/core/operation';
import { seedService } from '../../simulator/scenarios';
import type { Execution } from '../../simulator/services/step-functions/execution';
import type { Deploy } from '../support/fast-path';
import { chosen } from './arbitraries';
import type { Fault, FaultKind, FaultOf } from './faults';
import type { Ledger } from './ledger';

/** Brings a scenario's faults about, and knows which of them really struck. */
export class Mischief {
  /** Runs of the same request that were started beside the first. */
  readonly rivals: Execution[] = [];
  abortedIn: string | undefined;
  private isCalm = false;
  private readonly injected: (readonly [FaultKind, Injected])[] = [];
  private readonly happened = new Set<FaultKind>();

  constructor(
    private readonly account: Account,
    private readonly faults: readonly Fault[],
    private readonly ledger: Ledger,
    private readonly deploy: Deploy,
  ) {}

  get struck(): FaultKind[] {
    const hit = this.injected.filter(([, { hits }]) => hits > 0).map(([kind]) => kind);
    return [...new Set([...hit, ...this.happened])];
  }

  /** A service or an action is out of reach, and stays so until `calm`. */
  get cutsOff(): boolean {
    return !this.isCalm && this.struck.some((kind) => kind === 'outage' || kind.startsWith('denied-'));
  }

  /** The faults of AWS's APIs and of Lambda, which last until `calm`. */
  begin(): void {
    for (const fault of this.faults) {
      const injected = this.inject(fault);
      if (injected) this.injected.push([fault.kind, injected]);
    }
  }

  calm(): void {
    this.isCalm = true;
    for (const [, injected] of this.injected) injected.remove();
  }

  /** The faults that befall one execution. */
  befall(execution: Execution): void {
    const later = (kind: FaultKind, milliseconds: number, strike: () => unknown): void =>
      this.account.inBackground(async () => {
        if (execution.status !== 'RUNNING') return;
        if ((await strike()) !== false) this.happened.add(kind);
        else later(kind, 500, strike);
      }, milliseconds / 1000);
    for (const fault of this.faults) {
      if (fault.kind === 'abort') this.abort(execution, fault);
      if (fault.kind === 'upgrade') later(fault.kind, fault.afterMs, () => this.deploy(this.account));
      if (fault.kind === 'redeploy') later(fault.kind, fault.afterMs, () => this.redeploy(fault));
      if (fault.kind === 'deadline') later(fault.kind, fault.seconds * 900, () => true);
      if (fault.kind === 'two-runs') later(fault.kind, fault.afterMs, () => this.startRival(execution));
    }
  }

  /** A request that is made after a deployment rightly takes the new service, so the rival then repeats the first one. */
  private startRival({ machine, input, startDate }: Execution): unknown {
    const dated = { requestedAt: startDate.toISOString(), ...JSON.parse(input) };
    const text = this.ledger.newcomers.length > 0 ? JSON.stringify(dated) : input;
    return this.rivals.push(this.account.stepFunctions.start(machine.arn, text));
  }

  private inject(fault: Fault): Injected | undefined {
    const { faults, lambda } = this.account;
    const probability = 'percent' in fault ? fault.percent / 100 : undefined;
    switch (fault.kind) {
      case 'throttle':
      case 'server-error':
      case 'stale':
      case 'empty-page':
        return faults.inject({ ...fault, probability });
      case 'lost-response':
        return faults.inject({ ...fault, probability, when: (_call, { writes }) => writes || !fault.writesOnly });
      case 'denied-read':
        return faults.inject({ kind: 'denied', times: fault.times, when: deniedReads(fault) });
      case 'denied-write':
        return faults.inject({ kind: 'denied', when: deniedWrites(fault) });
      case 'outage':
        return faults.inject({ kind: fault.silent ? 'silent' : 'unreachable', when: callsInOutage(fault) });
      case 'lambda-dies':
        return lambda.inject({ kind: 'dies', afterCalls: fault.afterCalls, probability, times: 4 });
      case 'lambda-runs-twice':
        return lambda.inject({ kind: 'runs-twice', overlapping: fault.overlapping, probability, times: 30 });
      default:
        return undefined;
    }
  }

  private abort(execution: Execution, { at, afterMs }: FaultOf<'abort'>): void {
    let entered = 0;
    let current = '';
    const strike = (): void => {
      if (execution.status !== 'RUNNING') return;
      this.happened.add('abort');
      this.abortedIn = current;
      execution.abort();
    };
    this.account.stepFunctions.onStateEntered((state, which) => {
      if (which !== execution) return;
      current = state;
      if (at === entered || at === state) afterMs === 0 ? strike() : this.account.clock.after(afterMs / 1000, strike);
      entered += 1;
    });
  }

  /** Gives false while there is nowhere to deploy. */
  private redeploy({ which, sameName }: FaultOf<'redeploy'>): boolean {
    const { account, ledger } = this;
    const [, cluster, oldName] = chosen([...ledger.doomedServices], which)?.split('/') ?? [];
    const name = sameName ? oldName : 'canary';
    if (!cluster || !name) return false;
    const { services } = account.ecs.directory.cluster(cluster);
    if ((services.get(name)?.status ?? 'INACTIVE') !== 'INACTIVE') return false;
    seedService(account, { cluster, name, ageSeconds: 0 });
    ledger.newcomers.push(...[services.get(name) ?? []].flat());
    return true;
  }
}

type When = (call: Call, operation: Operation) => boolean;

/** Tells whether a name is the nth different one that it has been given. */
function nthSeen(nth: number): (name: string) => boolean {
  const names: string[] = [];
  return (name) => {
    if (!names.includes(name)) names.push(name);
    return name === names[nth];
  };
}

function deniedReads({ nth, times }: FaultOf<'denied-read'>): When {
  const isChosen = nthSeen(nth);
  let reads = 0;
  return ({ service, operation }, { writes }) => {
    if (writes) return false;
    reads += 1;
    return times ? reads > nth * 8 : isChosen(`${service}:${operation}`);
  };
}

function deniedWrites({ nth }: FaultOf<'denied-write'>): When {
  const isChosen = nthSeen(nth);
  return ({ service, operation }, { writes }) =>
    writes && operation !== 'Invoke' && isChosen(`${service}:${operation}`);
}

function callsInOutage({ nth, afterCalls = 0 }: FaultOf<'outage'>): When {
  const isChosen = nthSeen(nth);
  let calls = 0;
  return ({ service, operation }) => {
    if (operation === 'Invoke' || !isChosen(service)) return false;
    calls += 1;
    return calls > afterCalls;
  };
}
