import { LABELS, type Seed } from "../settings.js";
import { changeSettings } from "../store.js";
import { Check, NumberField, Select, WordsField } from "../ui/fields.js";
import { bind, columnOptions, MoreSettings, type SetupProps } from "./controls.js";

function Seeds({ seeds }: { seeds: Seed[] }) {
  const change = (at: number, part: Partial<Seed>): void =>
    changeSettings({ seeds: seeds.with(at, { ...seeds[at], ...part }) });
  return (
    <fieldset class="field seeds">
      <legend>Topics that you want</legend>
      {seeds.map(({ name, words }, at) => (
        <div key={at} class="seed">
          <input
            type="text"
            aria-label={`Name of wanted topic ${at + 1}`}
            placeholder="Its name"
            value={name}
            onInput={({ currentTarget }) => change(at, { name: currentTarget.value })}
          />
          <button
            type="button"
            aria-label={`Remove wanted topic ${at + 1}`}
            onClick={() => changeSettings({ seeds: seeds.toSpliced(at, 1) })}
          >
            ×
          </button>
          <WordsField
            bare
            label={`Seed words of wanted topic ${at + 1}`}
            placeholder="Seed words, with commas between"
            required={name.trim() !== ""}
            value={words}
            onChange={(next) => change(at, { words: next })}
          />
        </div>
      ))}
      <button
        type="button"
        class="link"
        onClick={() => changeSettings({ seeds: [...seeds, { name: "", words: [] }] })}
      >
        Add a topic from seed words
      </button>
    </fieldset>
  );
}

export function TopicSetup({ frame, settings }: SetupProps) {
  const { iterations, seed, phrases, stem } = settings;
  return (
    <>
      <Select
        label="Text column"
        options={columnOptions(frame, ["text", "category"], settings.text)}
        {...bind(settings, "text")}
      />
      <NumberField label={LABELS.topics} max={1000} {...bind(settings, "topics")} />
      <WordsField
        label="Stop words"
        placeholder="Words to ignore, with commas between"
        {...bind(settings, "stopWords")}
      />
      <Seeds seeds={settings.seeds} />
      <MoreSettings values={[iterations, seed, phrases, stem]}>
        <div class="pairs">
          <NumberField label={LABELS.iterations} {...bind(settings, "iterations")} />
          <NumberField label={LABELS.seed} placeholder="0" min={0} {...bind(settings, "seed")} />
        </div>
        <Check label={LABELS.phrases} {...bind(settings, "phrases")} />
        <Check label={LABELS.stem} {...bind(settings, "stem")} />
      </MoreSettings>
    </>
  );
}
