import { useEffect, useState } from "preact/hooks";
import { withActions } from "../lazy.js";

/** Makes the whole page take dropped files and folders. */
export function DropTarget() {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const on = (
      type: "dragover" | "dragleave" | "drop",
      handle: (event: DragEvent, transfer: DataTransfer) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event, event.dataTransfer);
      };
      addEventListener(type, listener, { signal: controller.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", (event) => setOver(event.relatedTarget !== null));
    on("drop", (_, transfer) => {
      setOver(false);
      // The browser empties the transfer once this event returns.
      const files = Array.from(transfer.files);
      const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
      const hasFolder = entries.some((entry) => entry.isDirectory);
      withActions((actions) => (hasFolder ? actions.openFolders(entries) : actions.openFiles(files)));
    });
    return () => controller.abort();
  }, []);
  return over ? <div class="drop-target">Drop it here. It stays on this device.</div> : null;
}
