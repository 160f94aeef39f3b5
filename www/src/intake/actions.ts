// What the first screen can start. It loads this, and with it the package, on first use.

export { openFiles, openFolders, openPasted } from "./open.js";
export { downloadShelved, openAddress, openShelved } from "./reopen.js";
