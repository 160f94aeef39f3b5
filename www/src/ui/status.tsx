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

function Notice({
  problem: { title, message, choices, isQuestion },
  dismiss,
}: {
  problem: Problem;
  dismiss(): void;
}) {
  return (
    <div class={isQuestion ? "toast question" : "toast problem"} role="alert" ref={focusFirstButton}>
      <h2>{title}</h2>
      <p>{message}</p>
      <div class="row">
        {choices.map(({ label, run }) => (
          <button key={label} type="button" class="button small answer" onClick={run}>
            {label}
          </button>
        ))}
        <button type="button" class="button small" onClick={dismiss}>
          {isQuestion ? "Cancel" : "Dismiss"}
        </button>
      </div>
    </div>
  );
}

/** What the page is doing, what it needs to know or what went wrong, always in view. */
export function Status({ busy, problem }: { busy?: Busy; problem?: Problem }) {
  const dismiss = busy && problem?.isQuestion ? busy.cancel : () => update({ problem: undefined });
  return (
    <aside class="status" aria-label="Status">
      {busy && !problem?.isQuestion && <Working busy={busy} />}
      {problem && <Notice key={problem.title + problem.message} problem={problem} dismiss={dismiss} />}
    </aside>
  );
}
