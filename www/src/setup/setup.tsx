import { startAfresh } from "../intake/read-again.js";
import type { Data, State } from "../store.js";
import { Choice } from "../ui/fields.js";
import { bind } from "./controls.js";
import { TopicSetup } from "./topic-setup.js";
import { train } from "./train.js";
import { TreeSetup } from "./tree-setup.js";

export function Setup({ data, settings, follows, busy }: State & { data: Data }) {
  const Fields = settings.mode === "trees" ? TreeSetup : TopicSetup;
  return (
    <form
      class="setup"
      aria-label="What to learn"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void train(data);
      }}
    >
      {follows && (
        <p class="note follows">
          Set up like your model “{follows.title}”.{" "}
          <button type="button" class="link" onClick={() => startAfresh(data)}>
            Start afresh
          </button>
        </p>
      )}
      <Choice
        label="Goal"
        options={[
          ["trees", "Predict"],
          ["topics", "Find topics"],
        ]}
        {...bind(settings, "mode")}
      />
      <Fields frame={data.frame} settings={settings} />
      <div class="submit">
        <button type="submit" class="button primary" aria-disabled={Boolean(busy)}>
          Train
        </button>
      </div>
    </form>
  );
}
