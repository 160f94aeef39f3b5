import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format.js";

/** How many of `total` things to show. Where that is not all, a line says so and offers more. */
export function useMore(total: number, first: number, things: string): [number, JSX.Element | false] {
  const [wanted, setWanted] = useState(first);
  // The line would take the room of the one thing that it hides.
  const shown = total <= wanted + 1 ? total : wanted;
  const next = Math.min(total, 4 * shown);
  const line = (
    <p class="note">
      {count(shown)} of {count(total)} {things}.{" "}
      <button type="button" class="link" onClick={() => setWanted(next)}>
        {next === total ? "Show all" : "Show more"}
        <span class="unseen"> {things}</span>
      </button>
    </p>
  );
  return [shown, shown < total && line];
}
