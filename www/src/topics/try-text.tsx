import { useMemo, useState } from "preact/hooks";
import { percent, plural } from "../format.js";
import { largest } from "../largest.js";
import type { TopicResult } from "../store.js";
import { Bars, Card } from "../ui/parts.js";

const SHOWN_TOPICS = 6;

export function TryText({ result }: { result: TopicResult }) {
  const { model } = result;
  const [text, setText] = useState("");
  const [known, mixture] = useMemo(() => [model.knownWords(text), model.infer(text)], [text]);
  const bars = largest(mixture.length, SHOWN_TOPICS, (topic) => mixture[topic]).map((topic) => ({
    label: (
      <>
        <span class="badge">{topic}</span> {result.names[topic]}
      </>
    ),
    value: mixture[topic],
    text: percent(mixture[topic]),
  }));
  const cut = model.topics > SHOWN_TOPICS ? ` The largest ${SHOWN_TOPICS} of ${model.topics} topics.` : "";
  const waiting =
    text.trim() === ""
      ? "Type or paste a text to see its topics."
      : "The model knows none of these words yet. Keep typing.";
  return (
    <>
      <Card half title="A new text">
        <textarea
          rows={6}
          aria-label="Text to tag"
          placeholder="Type or paste here"
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </Card>
      <Card
        half
        title="Its mixture"
        note={known.length > 0 && `From ${plural(known.length, "word")} that the model knows.${cut}`}
      >
        {known.length > 0 ? <Bars max={1} bars={bars} /> : <p class="placeholder">{waiting}</p>}
      </Card>
    </>
  );
}
