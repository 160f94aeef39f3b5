import { train } from "../results.js";
import type { Settings } from "../settings.js";
import { changeSettings, type Data } from "../store.js";
import { LEARNERS } from "../tables/train.js";
import { Check, Choice, NumberField, Select } from "../ui/fields.js";

interface Props {
  data: Data;
  settings: Settings;
}

const bind = <K extends keyof Settings>(settings: Settings, name: K) => ({
  value: settings[name],
  onChange: (value: Settings[K]) => changeSettings({ [name]: value }),
});

function columnOptions({ frame }: Data, types: string[], chosen: string): (string | [string, string])[] {
  const names = frame.types.filter(({ type }) => types.includes(type)).map(({ name }) => name);
  return names.includes(chosen)
    ? names
    : [[chosen, names.length > 0 ? "Choose a column" : "No column fits: change a type"], ...names];
}

function TreeSetup({ data, settings }: Props) {
  const { learner, target } = settings;
  return (
    <>
      <Select
        label="Column to predict"
        options={columnOptions(data, ["number", "category"], target)}
        value={target}
        onChange={(name) => changeSettings({ target: name, task: "auto" })}
      />
      <Choice
        label="Learner"
        options={[
          ["boosted", "Boosted"],
          ["forest", "Forest"],
          ["gam", "GAM"],
        ]}
        {...bind(settings, "learner")}
      />
      <p class="note">{LEARNERS[learner].about}</p>
      <details>
        <summary>Settings</summary>
        <div class="pairs">
          <NumberField label={learner === "forest" ? "Trees" : "Rounds"} {...bind(settings, "rounds")} />
          {learner !== "forest" && (
            <NumberField
              label="Learning rate"
              min={0.0001}
              max={1}
              fractional
              {...bind(settings, "learningRate")}
            />
          )}
          {learner !== "gam" && <NumberField label="Leaves a tree" min={2} {...bind(settings, "leaves")} />}
          {learner !== "gam" && <NumberField label="Least rows a leaf" {...bind(settings, "minLeafRows")} />}
          <NumberField label="Seed" placeholder="0" min={0} {...bind(settings, "seed")} />
          <Select
            label="Target holds"
            options={["auto", ["classification", "classes"], ["regression", "amounts"]]}
            {...bind(settings, "task")}
          />
        </div>
        {learner !== "gam" && <Check label="Give rare classes more weight" {...bind(settings, "balanced")} />}
      </details>
    </>
  );
}

function TopicSetup({ data, settings }: Props) {
  const { stopWords } = settings;
  return (
    <>
      <Select
        label="Text column"
        options={columnOptions(data, ["text", "category"], settings.text)}
        {...bind(settings, "text")}
      />
      <NumberField label="Number of topics" placeholder="10" max={1000} {...bind(settings, "topics")} />
      {stopWords.length > 0 && (
        <fieldset class="field">
          <legend>Your stop words</legend>
          <div class="row">
            {stopWords.map((word) => (
              <button
                key={word}
                type="button"
                class="chip"
                aria-label={`Keep the word ${word}`}
                onClick={() => changeSettings({ stopWords: stopWords.filter((other) => other !== word) })}
              >
                {word} ×
              </button>
            ))}
          </div>
        </fieldset>
      )}
      <details>
        <summary>Settings</summary>
        <div class="pairs">
          <NumberField label="Sweeps" {...bind(settings, "iterations")} />
          <NumberField label="Seed" placeholder="0" min={0} {...bind(settings, "seed")} />
        </div>
        <Check label="Join common two-word phrases" {...bind(settings, "phrases")} />
      </details>
    </>
  );
}

export function Setup({ data, settings, disabled }: Props & { disabled: boolean }) {
  return (
    <form
      class="setup"
      aria-label="What to learn"
      onSubmit={(event) => {
        event.preventDefault();
        if (!disabled) void train(data);
      }}
    >
      <Choice
        label="Goal"
        options={[
          ["trees", "Predict"],
          ["topics", "Find topics"],
        ]}
        {...bind(settings, "mode")}
      />
      {settings.mode === "trees" ? (
        <TreeSetup data={data} settings={settings} />
      ) : (
        <TopicSetup data={data} settings={settings} />
      )}
      <button type="submit" class="button primary" aria-disabled={disabled}>
        Train
      </button>
    </form>
  );
}
