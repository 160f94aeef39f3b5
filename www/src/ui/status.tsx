import { plainly } from "../format.js";
import { type Busy, type Problem, update } from "../store.js";

function Working({ busy }: { busy: Busy }) {
  const last = busy.steps.at(-1);
  return (
    <div class="toast working">
      <p role="status">{busy.label}…</p>
      {last ? (
        <progress aria-label={busy.label} max={last.total || 1} value={last.done} />
      ) : (
        <progress key="waiting" aria-label={busy.label} />
      )}
      <div class="row">
        {busy.stop && (
          <button type="button" class="button small primary" onClick={busy.stop}>
            Stop and keep
          </button>
        )}
        <button type="button" class="button small" onClick={busy.cancel}>
          Cancel
        </button>
      </div>
    </div>
  );
}

const focusFirstButton = (element: HTMLElement | null): void => element?.querySelector("button")?.focus();

function Failed({ problem }: { problem: Problem }) {
  return (
    <div class="toast problem" role="alert" ref={focusFirstButton}>
      <h2>{problem.title}</h2>
      <p>{plainly(problem.message)}</p>
      {problem.choices.length > 1 && <p class="note">Read it as:</p>}
      <div class="row">
        {problem.choices.map(({ label, run }, at) => (
          <button
            key={label}
            type="button"
            class={at === 0 && problem.choices.length !== 2 ? "button small primary" : "button small"}
            onClick={run}
          >
            {label}
          </button>
        ))}
        <button type="button" class="button small" onClick={() => update({ problem: undefined })}>
          Dismiss
        </button>
      </div>
    </div>
  );
}

/** What the page is doing or what went wrong, always in view. */
export function Status({ busy, problem }: { busy?: Busy; problem?: Problem }) {
  return (
    <aside class="status" aria-label="Status">
      {busy && <Working busy={busy} />}
      {problem && <Failed problem={problem} />}
    </aside>
  );
}
