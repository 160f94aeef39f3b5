// Jobs take turns, and the last one's crew waits a while for the next.
import { Crew } from "./crew.js";
import { backgroundTimer } from "./host.js";

const IDLE_MS = 10_000;
/** Wasm memory never shrinks, so a large one is kept only for a job that follows at once. */
const LARGE_MEMORY = { bytes: 256 * 2 ** 20, idleMs: 1000 };

let lastTurn: Promise<void> = Promise.resolve();
let resting: { crew: Crew; cancelRetirement(): void } | undefined;

/** Waits for the earlier jobs. Resolves with the function that lets the next one go. */
export function takeTurn(): Promise<() => void> {
  const earlier = lastTurn;
  let pass: () => void;
  lastTurn = new Promise((resolve) => {
    pass = resolve;
  });
  return earlier.then(() => pass);
}

function wake(): Crew | undefined {
  const crew = resting?.crew;
  resting?.cancelRetirement();
  resting = undefined;
  return crew;
}

export function borrowCrew(threads: number): Crew {
  const crew = wake();
  if (crew && !crew.stopped && crew.threads === threads) return crew;
  crew?.stop();
  return new Crew(threads);
}

export function returnCrew(crew: Crew): void {
  if (crew.stopped) return;
  wake()?.stop();
  const idleMs = crew.memoryBytes > LARGE_MEMORY.bytes ? LARGE_MEMORY.idleMs : IDLE_MS;
  resting = { crew, cancelRetirement: backgroundTimer(idleMs, () => wake()?.stop()) };
}
