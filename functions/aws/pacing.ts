import type { RateLimiter } from '@smithy/core/retry';

/** A documented token bucket that a large target empties. Its operations share it. */
export interface RateLimit {
  readonly burst: number;
  readonly perSecond: number;
  readonly operations: RegExp;
}

// Calls that were in flight together are throttled together, and count once.
const SAME_VOLLEY_MS = 200;
// Slow enough for sixty callers to share 20 calls a second.
const LONGEST_GAP_MS = 3000;
// An account can have a higher limit than the documented one, and only a call beyond it can tell.
const BEYOND_THE_LIMIT = 4;

/**
 * Lets a burst through, and further calls one by one, so that few are in flight when the first is throttled. It then
 * spaces them at the bucket's rate until that has had time to fill.
 * The SDK's own limiter has to guess that rate, and loses seconds whenever it does. Throttling that goes on at that
 * rate means that others are drawing on the bucket, so the gap widens, and narrows again with each success.
 */
export class Pacer implements RateLimiter {
  private readonly shortestGap: number;
  private gap: number;
  private nextAt = Number.NEGATIVE_INFINITY;
  private throttledAt = Number.NEGATIVE_INFINITY;
  /** When the documented bucket would be full again. */
  private fullAt = Number.NEGATIVE_INFINITY;
  private triedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly bucket: RateLimit) {
    this.shortestGap = 1000 / bucket.perSecond;
    this.gap = this.shortestGap;
  }

  async getSendToken(): Promise<void> {
    const now = Date.now();
    this.fullAt = Math.max(now, this.fullAt) + this.shortestGap;
    if (!this.isPacing() && this.fullAt - now > this.bucket.burst * this.shortestGap) {
      this.triedAt = Math.max(now, this.triedAt + this.shortestGap / BEYOND_THE_LIMIT);
      await sleepUntil(this.triedAt);
    }
    if (!this.isPacing()) return;
    const at = this.nextAt;
    this.nextAt += this.gap;
    await sleepUntil(at);
  }

  updateClientSendingRate({ errorType }: { errorType?: string }): void {
    const now = Date.now();
    if (errorType === undefined) this.gap = Math.max(this.shortestGap, this.gap * 0.9);
    if (errorType !== 'THROTTLING' || now < this.throttledAt + SAME_VOLLEY_MS) return;
    this.gap = this.isPacing() ? Math.min(LONGEST_GAP_MS, this.gap * 1.5) : this.shortestGap;
    this.throttledAt = now;
    this.fullAt = now + this.bucket.burst * this.shortestGap;
    this.nextAt = Math.max(this.nextAt, now + this.gap);
  }

  private isPacing(): boolean {
    return Date.now() < this.nextAt + this.bucket.burst * this.gap;
  }
}

async function sleepUntil(time: number): Promise<void> {
  if (time > Date.now()) await new Promise((resolve) => setTimeout(resolve, time - Date.now()));
}
