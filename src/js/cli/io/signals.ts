// Ctrl+C and other signals.

const INTERRUPTED = 130;
/** npx passes on a Ctrl+C that the terminal has already sent, so one key press can arrive twice. */
const SAME_PRESS_MS = 500;

const cleanUps = new Set<() => void>();
let stopper: AbortController | undefined;
let stoppedAt = 0;

/** Runs `action` when the process ends, also if a signal ends it. */
export function atExit(action: () => void): void {
  cleanUps.add(action);
}

function cleanUp(): void {
  for (const action of cleanUps) action();
}

function onSignal(signal: NodeJS.Signals): void {
  if (signal === "SIGINT" && stopper) {
    if (!stopper.signal.aborted) stoppedAt = performance.now();
    process.exitCode = INTERRUPTED;
    stopper.abort();
    if (performance.now() - stoppedAt < SAME_PRESS_MS) return;
  }
  cleanUp();
  // Dying of the signal itself tells a shell's loop to stop too.
  process.off(signal, onSignal).kill(process.pid, signal);
}

export function handleSignals(): void {
  process.on("exit", cleanUp);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, onSignal);
}

/** From now on, the first Ctrl+C only aborts the signal that this gives. A second one ends the process. */
export function catchInterrupt(): AbortSignal {
  stopper = new AbortController();
  return stopper.signal;
}
