// The package and the charts load on first use, which keeps the first screen small.

import { update } from "./store.js";

export function reportLoadFailure(): void {
  const choices = [{ label: "Reload", run: () => location.reload() }];
  update({
    problem: {
      title: "Part of the page did not load",
      message: "Check your connection, then reload.",
      choices,
    },
  });
}

export function withActions(use: (actions: typeof import("./intake/actions.js")) => unknown): void {
  import("./intake/actions.js").then(use, reportLoadFailure);
}
