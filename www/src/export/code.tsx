// The ways to use a model outside the page.

import type { SqlOptions } from "coppice/interop";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { bytes } from "../format.js";
import type { Result, TreeResult } from "../store.js";
import { ask } from "../tables/worker/ask.js";
import { Choice, Select } from "../ui/fields.js";
import { Card } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { CommandLine } from "./command-line.js";
import { download } from "./download.js";
import { Listing } from "./listing.js";
import { edgeSnippet, exampleInput, moduleFileName, plainSnippet, stemOf, webSnippet } from "./snippets.js";

const DIALECTS = [
  ["postgres", "PostgreSQL"],
  ["sqlite", "SQLite"],
  ["duckdb", "DuckDB"],
] as const;

function Save({ name, text, children }: { name: string; text: string; children: ComponentChildren }) {
  return (
    <button type="button" class="button primary" onClick={() => download(name, new Blob([text]))}>
      {children}
    </button>
  );
}

const installNote = (where: string) => (
  <p class="note">
    Run <code>npm install coppice</code> and put the model file beside {where}.
  </p>
);

function Web({ result }: { result: Result }) {
  const { value, error } = useAsync((signal) => exampleInput(result, signal), []);
  return (
    <>
      {installNote("this code. Your bundler copies it into the build")}
      {value ? <Listing code={webSnippet(result, value)} /> : <Pending error={error} />}
    </>
  );
}

function Edge({ result }: { result: Result }) {
  return (
    <>
      {installNote("this Cloudflare Worker, then POST it JSON")}
      <Listing code={edgeSnippet(result)} />
    </>
  );
}

function Plain({ result }: { result: TreeResult }) {
  const { model, threshold } = result;
  const { value, error } = useAsync(
    async (signal) => ({
      input: await exampleInput(result, signal),
      module: await ask(model, signal, "javaScript", threshold),
    }),
    [],
  );
  if (!value) return <Pending error={error} />;
  return (
    <>
      <p class="note">
        The whole model as one module of {bytes(new Blob([value.module]).size)}, with nothing to install and
        no WebAssembly. Put it beside this code.
      </p>
      <Listing code={plainSnippet(result, value.input)}>
        <Save name={moduleFileName(result)} text={value.module}>
          Download the module
        </Save>
      </Listing>
    </>
  );
}

function Query({ result: { model, threshold, name }, options }: { result: TreeResult; options: SqlOptions }) {
  const { value, error } = useAsync((signal) => ask(model, signal, "sql", options, threshold), []);
  if (!value) return <Pending error={error} />;
  return (
    <Listing code={value}>
      <Save name={`${stemOf(name)}.sql`} text={value}>
        Download the query
      </Save>
    </Listing>
  );
}

function Sql({ result }: { result: TreeResult }) {
  const usual = stemOf(result.name).replaceAll("-", "_");
  const [dialect, setDialect] = useState<SqlOptions["dialect"]>("postgres");
  const [table, setTable] = useState("");
  const text = result.model.features.find(({ type }) => type === "text");
  if (text) {
    return (
      <p class="placeholder">
        SQL cannot read the words in “{text.name}”. Leave that column out and train again, or use plain
        JavaScript.
      </p>
    );
  }
  return (
    <>
      <p class="note">One query that adds the prediction to each row of a table with the same columns.</p>
      <div class="pairs">
        <Select<SqlOptions["dialect"]>
          label="Database"
          options={DIALECTS}
          value={dialect}
          onChange={setDialect}
        />
        <label class="field">
          <span>Table</span>
          <input
            type="text"
            placeholder={usual}
            value={table}
            onInput={({ currentTarget }) => setTable(currentTarget.value)}
          />
        </label>
      </div>
      {/* The key takes the last query away at once, so that it cannot be copied by mistake. */}
      <Query
        key={[dialect, table, result.threshold].join()}
        result={result}
        options={{ dialect, table: table || usual }}
      />
    </>
  );
}

export function Code({ result }: { result: Result }) {
  const [place, setPlace] = useState("Web app");
  const places = new Map<string, JSX.Element>([
    ["Web app", <Web result={result} />],
    ["Edge function", <Edge result={result} />],
  ]);
  if (result.kind === "trees")
    places
      .set("Plain JavaScript", <Plain key={result.threshold} result={result} />)
      .set("SQL", <Sql result={result} />);
  places.set("Command line", <CommandLine result={result} />);
  return (
    <Card title="Code for this model">
      <div class="places">
        <Choice label="Runs in" options={[...places.keys()]} value={place} onChange={setPlace} />
      </div>
      {places.get(place)}
    </Card>
  );
}
