import { createPortal, Fragment, type JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

/** Shows one view. Those that were shown before stay mounted outside the document, and so keep the user's edits. */
export function KeptViews({ shown, view }: { shown: string; view: JSX.Element }) {
  const place = useRef<HTMLDivElement>(null);
  const views = useMemo(() => new Map<string, { holder: HTMLElement; view: JSX.Element }>(), []);
  const holder =
    views.get(shown)?.holder ?? Object.assign(document.createElement("div"), { className: "cards" });
  views.set(shown, { holder, view });
  useLayoutEffect(() => place.current?.replaceChildren(holder), [holder]);
  return (
    <>
      <div ref={place} />
      {Array.from(views, ([name, kept]) => (
        <Fragment key={name}>{createPortal(kept.view, kept.holder)}</Fragment>
      ))}
    </>
  );
}
