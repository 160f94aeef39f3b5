import { useEffect, useState } from "preact/hooks";
import { withActions } from "../lazy.js";

/** A card with a button for a file takes what is dropped on it, as if it had been chosen there. */
const inputUnder = ({ target }: DragEvent) =>
  (target as Element).closest?.(".card")?.querySelector<HTMLInputElement>("input[type=file]");

/** Makes the whole page take dropped files and folders. */
export function DropTarget() {
  const [over, setOver] = useState<Element>();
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
    on("dragover", (event) => setOver(inputUnder(event)?.closest(".card") ?? document.body));
    on("dragleave", (event) => event.relatedTarget === null && setOver(undefined));
    on("drop", (event, transfer) => {
      setOver(undefined);
      // The browser empties the transfer once this event returns.
      const files = Array.from(transfer.files);
      const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
      const hasFolder = entries.some((entry) => entry.isDirectory);
      const input = inputUnder(event);
      if (input && !hasFolder)
        Object.assign(input, { files: transfer.files }).dispatchEvent(new Event("change"));
      else withActions((actions) => (hasFolder ? actions.openFolders(entries) : actions.openFiles(files)));
    });
    return () => controller.abort();
  }, []);
  if (!over) return null;
  if (over === document.body)
    return <div class="drop-target">Drop it to open it. It stays on this device.</div>;
  const { top, left, width, height } = over.getBoundingClientRect();
  const place = Object.entries({ top, left, width, height }).map(([side, size]) => `${side}:${size}px`);
  return (
    <div class="drop-target on-card" style={place.join(";")}>
      Drop it to run the model on it
    </div>
  );
}
