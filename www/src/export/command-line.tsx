import type { Origin, Result } from "../store.js";
import { work } from "../work.js";
import { predictCommand, trainCommand } from "./commands.js";
import { toCsv } from "./csv/write.js";
import { download } from "./download.js";
import { Listing } from "./listing.js";
import { stemOf } from "./snippets.js";

function Training({ result, origin }: { result: Result; origin: Origin }) {
  const { file } = origin;
  // A sample, pasted text or a folder is no file that the user has.
  const own = file instanceof File ? file.name : undefined;
  const name = own ?? `${stemOf(result.name)}.csv`;
  const saveData = () =>
    work("Writing the data", "Could not write the data", async ({ signal }) =>
      download(name, file ?? (await toCsv(origin, [], signal))),
    );
  return (
    <>
      <p class="note">
        With Node installed, the first command trains this model again, and the second uses it.
        {result.kind === "trees" && (
          <>
            {" "}
            Without <code>--hold-out</code> it also learns from the rows that this page kept for testing.
          </>
        )}
        {result.report?.finishedEarly && " It trains to the end, though this model was stopped early."}
      </p>
      <Listing code={`${trainCommand(result, origin, name)}\n\n${predictCommand(result)}\n`}>
        {own === undefined && (
          <button type="button" class="button" onClick={saveData}>
            Download the data
          </button>
        )}
      </Listing>
    </>
  );
}

export function CommandLine({ result }: { result: Result }) {
  if (result.origin) return <Training result={result} origin={result.origin} />;
  return (
    <>
      <p class="note">
        With Node installed, this uses the model on a file. Train on this page to get the command that trains
        it.
      </p>
      <Listing code={`${predictCommand(result)}\n`} />
    </>
  );
}
