// This folder is a package of its own, so that the rest of bench/ can import "coppice" by name.

import { createRequire } from "node:module";

/** Loads an npm peer. `requirePeer.resolve(name)` gives its path. */
export const requirePeer = createRequire(import.meta.url);
