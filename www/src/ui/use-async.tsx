import { useEffect, useState } from "preact/hooks";
import { inPageWords } from "../page-words.js";

interface Outcome<T> {
  value?: T;
  error?: string;
}

/** Computes a value in the background whenever an item of `of` changes. The last value stays meanwhile. */
export function useAsync<T>(compute: (signal: AbortSignal) => Promise<T>, of: unknown[]): Outcome<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({});
  useEffect(() => {
    const controller = new AbortController();
    const settle = (next: Outcome<T>): void => {
      if (!controller.signal.aborted) setOutcome(next);
    };
    compute(controller.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error: inPageWords(error) }),
    );
    return () => controller.abort();
  }, of);
  return outcome;
}

export function Pending({ error }: { error?: string }) {
  return <p class={error ? "placeholder failed" : "placeholder pending"}>{error ?? "Working it out…"}</p>;
}
