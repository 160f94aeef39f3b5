import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { bytes } from "../format.js";
import { Scroller } from "../ui/parts.js";

const SHOWN_CHARACTERS = 6000;

/** Code with a button that copies all of it. `children` are further buttons. */
export function Listing({ code, children }: { code: string; children?: ComponentChildren }) {
  const [copied, setCopied] = useState<{ code: string; message: string }>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(code);
      setCopied({ code, message: "Copied" });
    } catch {
      setCopied({ code, message: "The browser refused. Select the code and copy it." });
    }
  };
  const isCut = code.length > SHOWN_CHARACTERS;
  return (
    <>
      <div class="listing">
        <Scroller label="The code">
          <pre>{isCut ? `${code.slice(0, SHOWN_CHARACTERS)}…` : code}</pre>
        </Scroller>
      </div>
      <div class="row">
        <button type="button" class="button" onClick={copy}>
          Copy
        </button>
        {children}
        <span role="status" class="note">
          {copied?.code === code
            ? copied.message
            : isCut && `Only the start of its ${bytes(new Blob([code]).size)} is shown.`}
        </span>
      </div>
    </>
  );
}
