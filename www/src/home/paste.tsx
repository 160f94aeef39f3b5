import { useRef, useState } from "preact/hooks";
import { withActions } from "../lazy.js";

export function Paste() {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState("");
  const read = (as: "table" | "documents") => (): void => {
    dialog.current?.close();
    withActions((actions) => actions.openPasted(text, as));
  };
  const empty = text.trim() === "";
  return (
    <>
      <button type="button" class="button" onClick={() => dialog.current?.showModal()}>
        Paste text
      </button>
      <dialog ref={dialog} aria-labelledby="paste">
        <h2 id="paste">Paste text</h2>
        <label class="field">
          <span>Cells copied from a spreadsheet, or documents, one a line</span>
          <textarea rows={10} onInput={(event) => setText(event.currentTarget.value)} />
        </label>
        <div class="row">
          <button type="button" class="button primary" disabled={empty} onClick={read("table")}>
            Read as a table
          </button>
          <button type="button" class="button primary" disabled={empty} onClick={read("documents")}>
            Read as documents
          </button>
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
      </dialog>
    </>
  );
}
