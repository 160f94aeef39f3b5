import { render } from "preact";
import { App } from "./app.js";
import { readKept } from "./kept.js";
import { withActions } from "./lazy.js";
import { state, update } from "./store.js";

function followAddress(): void {
  if (/^#(sample|model)=/.test(location.hash)) withActions((actions) => actions.openAddress());
  else if (location.hash === "") {
    state.busy?.cancel();
    update({ data: undefined, result: undefined, problem: undefined });
  }
}

render(<App />, document.getElementById("app") as HTMLElement);
addEventListener("hashchange", followAddress);
followAddress();
readKept().then((kept) => update({ kept: kept?.name }));
