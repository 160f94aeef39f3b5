import type { TopicModel } from "coppice";
import { useMemo } from "preact/hooks";
import { cellText, clip, percent } from "../format.js";
import { largest } from "../largest.js";
import type { TopicResult } from "../store.js";
import { Card } from "../ui/parts.js";
import { Marked } from "./marked.js";
import type { Words } from "./summary.js";

const DOCUMENTS = 4;
const MARKED_WORDS = 30;

interface Props {
  model: TopicModel;
  origin: NonNullable<TopicResult["origin"]>;
  topic: number;
  words: Words;
}

export function Documents({ model, origin: { frame, settings, mixtures }, topic, words }: Props) {
  const top = useMemo(() => {
    const share = (document: number): number => mixtures[document * model.topics + topic];
    // A model that was kept from an earlier visit has no record of its training.
    return (
      model.training?.topDocuments(topic, DOCUMENTS) ??
      largest(frame.length, DOCUMENTS, share).map((document) => ({ document, share: share(document) }))
    );
  }, [topic]);
  const others = frame.types.filter(({ name }) => name !== settings.text).slice(0, 2);
  return (
    <Card title={`The documents most about topic ${topic}`}>
      <ul class="documents">
        {top.map(({ document, share }) => (
          <li key={document}>
            <p class="note">
              <strong>{percent(share)}</strong> ·{" "}
              {[
                `row ${document}`,
                ...others.map(({ name }) => clip(cellText(frame.column(name)[document]), 40)),
              ]
                .filter(Boolean)
                .join(" · ")}
            </p>
            <Marked
              text={cellText(frame.column(settings.text)[document])}
              words={words.slice(0, MARKED_WORDS).map(({ word }) => word)}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}
