import { withActions } from "../lazy.js";
import { SAMPLES } from "../samples.js";
import { Shelf } from "../shelf/shelf.js";
import { type State, showWork } from "../store.js";
import { FileButton } from "../ui/file-button.js";
import { Paste } from "./paste.js";
import { Woodland } from "./woodland.js";

const open = (files: File[]): void => withActions((actions) => actions.openFiles(files));

/** After a failure or a cancel, the URL already matches the link, so a click fires no `hashchange`. */
function retry({ currentTarget }: { currentTarget: HTMLAnchorElement }): void {
  if (currentTarget.hash === location.hash) withActions((actions) => actions.openAddress());
}

function OpenWork({ name }: { name: string }) {
  return (
    <p class="open-work">
      <span>
        <strong>{name}</strong> is still open.
      </span>
      <button type="button" class="link" onClick={() => showWork()}>
        Go back to it
      </button>
    </p>
  );
}

export function Home({ data, result, shelf, atHome }: State) {
  const name = atHome ? (data ?? result)?.name : undefined;
  return (
    <div class="home">
      <section class="hero">
        <div>
          <h1>Grow a model from your spreadsheet</h1>
          <p class="lede">
            coppice trains boosted trees, forests and topic models right here in the tab. Watch one learn, see
            why it predicts what it does, then take it to your app.
          </p>
          <div class="row">
            <FileButton primary multiple onFiles={open}>
              Open a file
            </FileButton>
            <FileButton folder onFiles={open}>
              Open a folder
            </FileButton>
            <Paste />
          </div>
          <p class="note">
            Or drop it here: Excel, CSV, Parquet, JSON, text files, or a coppice, XGBoost or LightGBM model.
          </p>
        </div>
        <Woodland />
      </section>
      {name !== undefined && <OpenWork name={name} />}
      {shelf.length > 0 && <Shelf entries={shelf} />}
      <section aria-labelledby="samples">
        <h2 id="samples" class="eyebrow">
          No file at hand? One click trains on real data
        </h2>
        <ul class="samples">
          {SAMPLES.map(({ id, kind, question, title, size, credit }) => (
            <li key={id}>
              <a href={`#sample=${id}`} onClick={retry}>
                <span class="kind">{kind}</span>
                <span class="question">{question}</span>
                <span class="note">
                  {title}
                  <br />
                  {size}
                </span>
              </a>
              <small>{credit}</small>
            </li>
          ))}
        </ul>
      </section>
      <p class="colophon">
        Rust, compiled to WebAssembly with threads and SIMD. This page uses only the public package:{" "}
        <code>npm install coppice</code>
      </p>
    </div>
  );
}
