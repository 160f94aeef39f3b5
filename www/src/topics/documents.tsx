import { useMemo } from "preact/hooks";
import { cellText, clip, percent } from "../format.js";
import { largest } from "../largest.js";
import type { TopicResult } from "../store.js";
import { Card } from "../ui/parts.js";
import { Marked } from "./marked.js";
import type { Words } from "./summary.js";

const DOCUMENTS = 4;
/** Short texts often repeat, so more are looked at than shown. */
const CANDIDATES = 100;
const MARKED_WORDS = 30;
const SHOWN_COLUMNS = 2;

interface Props {
  result: TopicResult;
  origin: NonNullable<TopicResult["origin"]>;
  topic: number;
  words: Words;
}

export function Documents({ result: { model, names }, origin, topic, words }: Props) {
  const { frame, settings, mixtures, hasWords } = origin;
  const share = (row: number): number => (hasWords[row] ? mixtures[row * model.topics + topic] : 0);
  const cell = (column: string, row: number): string => cellText(frame.column(column)[row]);
  const top = useMemo(() => {
    const rows = largest(frame.length, CANDIDATES, share).filter((row) => share(row) > 0);
    const texts = rows.map((row) => cell(settings.text, row));
    return rows.filter((_, at) => texts.indexOf(texts[at]) === at).slice(0, DOCUMENTS);
  }, [topic]);
  const others = frame.types.filter(({ name }) => name !== settings.text).slice(0, SHOWN_COLUMNS);
  const facts = (row: number): string[] =>
    others
      .filter(({ name }) => cell(name, row))
      .map(({ name }) => `${clip(name, 24)}: ${clip(cell(name, row), 40)}`);
  return (
    <Card title={`The documents most about topic ${topic}`} note={names[topic]}>
      <ul class="documents">
        {top.map((row) => (
          <li key={row}>
            <p class="note">
              <strong>{percent(share(row))}</strong> ·{" "}
              {[`line ${frame.line(row)}`, ...facts(row)].join(" · ")}
            </p>
            <Marked
              text={cell(settings.text, row)}
              words={words.slice(0, MARKED_WORDS).map(({ word }) => word)}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}
