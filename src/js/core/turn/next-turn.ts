/** Lets the thread's event loop take a turn. A timer would be clamped, to a second in a background tab. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    // The workers' script is this build in Node too.
    if (typeof globalThis.setImmediate === "function") return void globalThis.setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
