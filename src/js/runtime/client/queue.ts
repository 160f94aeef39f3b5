// Jobs run one at a time. Their workers are kept for a while, so that the next job starts sooner.

import type { Family } from "../protocol.js";
import type { ThreadRange } from "./capabilities.js";
import { backgroundTimer } from "./host.js";
import { WorkerPool } from "./worker-pool.js";

const IDLE_MS = 10_000;
/** Wasm memory never shrinks, so a large one is kept only for a job that follows at once and can use it. */
const LARGE_MEMORY = { bytes: 256 * 2 ** 20, idleMs: 1000 };
/** A pool cannot change its binary or its size, so one is kept for each of the last few that were used. */
const MAX_IDLE_POOLS = 4;

let lastTurn: Promise<void> = Promise.resolve();
/** Each idle pool with what cancels its end, oldest first. */
const idle = new Map<WorkerPool, () => void>();

/** Waits for the earlier jobs. Resolves with the function that lets the next one go. */
export function takeTurn(): Promise<() => void> {
  const earlier = lastTurn;
  let pass: () => void;
  lastTurn = new Promise((resolve) => {
    pass = resolve;
  });
  return earlier.then(() => pass);
}

const isLarge = (pool: WorkerPool): boolean => pool.memoryBytes > LARGE_MEMORY.bytes;

function take(pool: WorkerPool): WorkerPool {
  idle.get(pool)?.();
  idle.delete(pool);
  return pool;
}

function stopIdle(isUnwanted: (pool: WorkerPool) => boolean): void {
  for (const pool of idle.keys()) if (pool.stopped || isUnwanted(pool)) take(pool).stop();
}

export function borrowPool(family: Family, { least, most }: ThreadRange): WorkerPool {
  const warm = [...idle.keys()].findLast(
    (pool) => !pool.stopped && pool.family === family && pool.threads >= least && pool.threads <= most,
  );
  stopIdle((pool) => pool !== warm && isLarge(pool));
  return warm ? take(warm) : new WorkerPool(family, least);
}

export function returnPool(pool: WorkerPool): void {
  if (pool.stopped) return;
  stopIdle(({ family, threads }) => family === pool.family && threads === pool.threads);
  stopIdle(() => idle.size >= MAX_IDLE_POOLS);
  const idleMs = isLarge(pool) ? LARGE_MEMORY.idleMs : IDLE_MS;
  idle.set(
    pool,
    backgroundTimer(idleMs, () => take(pool).stop()),
  );
}
