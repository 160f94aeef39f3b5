import { render } from "preact";
import { App } from "./app.js";
import { withActions } from "./lazy.js";
import { refreshShelf } from "./shelf/entries.js";
import { state, update } from "./store.js";

function followAddress(): void {
  const { hash } = location;
  // Forward returns to the open work. A link to a sample opens that sample anew.
  if (hash === state.address && !hash.startsWith("#sample")) update({ atHome: false });
  else if (/^#(sample|model)=/.test(hash)) withActions((actions) => actions.openAddress());
  else if (hash === "") {
    state.busy?.cancel();
    update({ atHome: true, problem: undefined });
  }
}

render(<App />, document.getElementById("app") as HTMLElement);
addEventListener("hashchange", followAddress);
followAddress();
// Another tab may have changed the shelf.
addEventListener("focus", refreshShelf);
void refreshShelf();
// Pages on plain HTTP and some private windows have no service worker. The site works there while online.
if (import.meta.env.PROD)
  addEventListener("load", () => navigator.serviceWorker?.register("./service-worker.js").catch(() => {}));
