import { useMemo, useState } from "preact/hooks";
import { count, percent, plural } from "../format.js";
import { renameTopic } from "../results.js";
import { train } from "../setup/train.js";
import { changeSettings, type TopicResult, useStore } from "../store.js";
import { NameField } from "../ui/fields.js";
import { Bars, Card } from "../ui/parts.js";

const WORDS = 12;

export function WordBars({ result, topic, share }: { result: TopicResult; topic: number; share: number }) {
  const { model, origin, names, coherence } = result;
  const { data, settings } = useStore();
  const [relevance, setRelevance] = useState(1);
  const words = useMemo(() => model.topWords(topic, { count: WORDS, relevance }), [topic, relevance]);
  const everywhere = useMemo(() => {
    const { indptr, values } = model.wordTopicCounts();
    return (word: string): number => {
      const id = model.vocabulary.indexOf(word);
      let total = 0;
      for (let at = indptr[id]; at < indptr[id + 1]; at++) total += values[at];
      return total;
    };
  }, [model]);

  const { stopWords } = settings;
  const pending = stopWords.filter((word) => !origin?.settings.stopWords.includes(word));
  const toggle = (word: string): void =>
    changeSettings({
      stopWords: stopWords.includes(word)
        ? stopWords.filter((other) => other !== word)
        : [...stopWords, word],
    });
  const label = (word: string) =>
    origin ? (
      <button
        type="button"
        class="word"
        aria-pressed={stopWords.includes(word)}
        title="Make it a stop word"
        onClick={() => toggle(word)}
      >
        {word}
      </button>
    ) : (
      word
    );
  return (
    <Card
      half
      title={`Topic ${topic}`}
      note={`${percent(share)} of the text${coherence ? `, coherence ${coherence[topic].toFixed(3)}` : ""}`}
    >
      <NameField
        key={topic}
        label={`Name of topic ${topic}`}
        value={names[topic]}
        onChange={(name) => renameTopic(result, topic, name)}
      />
      <div class="word-bars">
        <Bars
          bars={words.map(({ word, count: uses }) => ({
            label: label(word),
            value: uses,
            behind: everywhere(word),
            text: count(uses),
          }))}
        />
      </div>
      <label class="slider">
        <span>Distinctive</span>
        <input
          type="range"
          aria-label="Relevance"
          min={0}
          max={1}
          step={0.05}
          value={relevance}
          onInput={(event) => setRelevance(event.currentTarget.valueAsNumber)}
        />
        <span>Frequent</span>
      </label>
      {data && pending.length > 0 ? (
        <button type="button" class="button primary" onClick={() => train(data)}>
          Train again without {plural(pending.length, "word")}
        </button>
      ) : (
        <p class="note">
          Pale bars are a word's uses in all topics.{origin && " Click a word to make it a stop word."}
        </p>
      )}
    </Card>
  );
}
