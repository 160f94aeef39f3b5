import { useState } from "preact/hooks";
import { bytes } from "../format.js";
import { withActions } from "../lazy.js";
import { Check, NameField } from "../ui/fields.js";
import { Card } from "../ui/parts.js";
import { useMore } from "../ui/use-more.js";
import { Comparison } from "./comparison.js";
import { amend, unshelve } from "./entries.js";
import { setupFacts } from "./setup-facts.js";
import type { Shelved } from "./storage.js";

const FIRST_SHOWN = 4;
const when = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function SetupNote({ entry }: { entry: Shelved }) {
  const facts = setupFacts(entry).map((fact) => fact.join(": "));
  return facts.length > 0 ? <p class="note">{facts.join(" · ")}</p> : null;
}

function Actions({ entry, isOpen }: { entry: Shelved; isOpen: boolean }) {
  const [isDeleting, setDeleting] = useState(false);
  const button = (label: string, onClick: () => void, look = "") => (
    <button type="button" class={`button small ${look}`} onClick={onClick}>
      {label}
    </button>
  );
  // The last button keeps its place and so the focus, and a double click on it deletes nothing.
  return (
    <div class="row">
      {isDeleting
        ? button("Delete for good", () => void unshelve(entry), "danger")
        : !isOpen && button("Open", () => withActions((actions) => actions.openShelved(entry)))}
      {!isDeleting && button("Download", () => withActions((actions) => actions.downloadShelved(entry)))}
      {button(isDeleting ? "Keep it" : "Delete", () => setDeleting(!isDeleting))}
    </div>
  );
}

interface ItemProps {
  entry: Shelved;
  isOpen: boolean;
  /** Absent while there is nothing to compare it with. */
  compared?: boolean;
  onCompare(compared: boolean): void;
}

function Item({ entry, isOpen, compared, onCompare }: ItemProps) {
  const { key, title, name, savedAt, scores } = entry;
  return (
    <li aria-label={title}>
      <div class="about">
        <NameField
          label="Name of the model"
          value={title}
          onChange={(next) => amend(key, { title: next || title })}
        />
        <p class="note">
          {isOpen && <span class="badge">open</span>} {name} · {when.format(savedAt)} · {bytes(entry.bytes)}
        </p>
        <SetupNote entry={entry} />
      </div>
      <p class="score">
        <strong>{scores[0]?.text}</strong> <span class="note">{scores[0]?.label ?? "No score"}</span>
      </p>
      <div class="actions">
        {compared !== undefined && <Check label="Compare" value={compared} onChange={onCompare} />}
        <Actions entry={entry} isOpen={isOpen} />
      </div>
    </li>
  );
}

/** `open` is the key of the model that the page shows. */
export function Shelf({ entries, open }: { entries: Shelved[]; open?: string }) {
  const [ticked, setTicked] = useState<string[]>([]);
  const [shown, more] = useMore(entries.length, FIRST_SHOWN, "models");
  const compared = entries.filter(({ key }) => ticked.includes(key));
  return (
    <Card title="Your models" note="Kept in this browser with their set-up. Your rows are not kept.">
      <ul class="shelf">
        {entries.slice(0, shown).map((entry) => (
          <Item
            key={entry.key}
            entry={entry}
            isOpen={entry.key === open}
            compared={entries.length > 1 ? ticked.includes(entry.key) : undefined}
            onCompare={(on) =>
              setTicked(on ? [...ticked, entry.key] : ticked.filter((key) => key !== entry.key))
            }
          />
        ))}
      </ul>
      {more}
      {compared.length === 1 && <p class="note">Tick another model to see them side by side.</p>}
      {compared.length > 1 && <Comparison entries={compared} />}
    </Card>
  );
}
