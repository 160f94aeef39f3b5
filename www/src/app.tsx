import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Home } from "./home/home.js";
import { DropTarget } from "./intake/drop-target.js";
import { reportLoadFailure } from "./lazy.js";
import { type State, useStore } from "./store.js";
import { Status } from "./ui/status.js";

function useWorkspace(wanted: boolean): ComponentType<State> | undefined {
  const [loaded, setLoaded] = useState<{ Workspace: ComponentType<State> }>();
  useEffect(() => {
    if (wanted)
      import("./workspace/workspace.js").then(({ Workspace }) => setLoaded({ Workspace }), reportLoadFailure);
  }, [wanted]);
  return loaded?.Workspace;
}

export function App() {
  const state = useStore();
  const isOpen = !state.atHome;
  const Workspace = useWorkspace(isOpen || Boolean(state.busy));
  return (
    <>
      <header class="masthead">
        <p class="wordmark">
          <img src="./icon.svg" alt="" width="28" height="28" />
          coppice
        </p>
        <p class="promise">Your data never leaves this page</p>
        {isOpen && (
          <button type="button" class="button small" onClick={() => location.assign("#")}>
            Start over
          </button>
        )}
      </header>
      <main>{isOpen && Workspace ? <Workspace {...state} /> : <Home {...state} />}</main>
      <Status busy={state.busy} problem={state.problem} />
      <DropTarget />
    </>
  );
}
