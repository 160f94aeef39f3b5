import { useMemo, useState } from "preact/hooks";
import { clip, percent, plural } from "../format.js";
import { largest } from "../largest.js";
import type { TopicResult } from "../store.js";
import { Card, Scroller, Warnings } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { Curves } from "../workspace/curves.js";
import { Documents } from "./documents.js";
import { layOut, MAP } from "./layout.js";
import { ShareOver } from "./share-over.js";
import { signature, useTopWords, type Words } from "./summary.js";
import { WordBars } from "./word-bars.js";

const MAPPED_WORDS = 150;
const MAPPED_TOPICS = 150;
/** The radius that a bubble needs for each letter of its label. */
const LETTER_RADIUS = 3.3;
/** From this radius on, a bubble has room for a name on several lines. */
const ROOMY_RADIUS = 56;

interface Overview {
  result: TopicResult;
  words: Words[];
  shares: number[];
  chosen: number;
  choose(topic: number): void;
}

function TopicMap({ result, words, shares, chosen, choose }: Overview) {
  const { value, error } = useAsync(async () => {
    const mapped = largest(shares.length, MAPPED_TOPICS, (topic) => shares[topic]).sort((a, b) => a - b);
    return [
      mapped,
      await layOut(
        mapped.map((topic) => words[topic]),
        mapped.map((topic) => shares[topic]),
      ),
    ] as const;
  }, [words]);
  if (!value) return <Pending error={error} />;
  const [topics, bubbles] = value;
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return (
    <div class="map" style={{ aspectRatio: `${MAP.width} / ${MAP.height}` }}>
      {bubbles.map(({ x, y, r }, at) => {
        const topic = topics[at];
        const name = result.names[topic];
        const letters = Math.floor((r - 4) / LETTER_RADIUS);
        const isRoomy = r >= ROOMY_RADIUS;
        const short = letters > 5 && name === result.labels[topic] ? signature(words, topic, letters) : name;
        const style = {
          left: share(x, MAP.width),
          top: share(y, MAP.height),
          width: share(2 * r, MAP.width),
        };
        return (
          <button
            key={topic}
            type="button"
            style={style}
            class={isRoomy ? "roomy" : undefined}
            title={`Topic ${topic}: ${name}`}
            aria-pressed={topic === chosen}
            onClick={() => choose(topic)}
          >
            <span class="unseen">{`Topic ${topic}: ${name}`}</span>
            <span aria-hidden="true">
              {topic}
              {letters > 5 && <small>{isRoomy ? clip(name, 2.5 * letters) : clip(short, letters)}</small>}
            </span>
          </button>
        );
      })}
    </div>
  );
}

function TopicList({ result, words, shares, chosen, choose }: Overview) {
  const { coherence, names } = result;
  return (
    <Scroller label="The topics and their words">
      <table class="topic-list">
        <thead>
          <tr>
            <th scope="col">Topic</th>
            <th scope="col">Words</th>
            <th scope="col" class="numeric">
              Share
            </th>
            {coherence && (
              <th scope="col" class="numeric">
                Coherence
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {words.map((top, topic) => (
            <tr key={topic}>
              <th scope="row">
                <button
                  type="button"
                  class="chip"
                  aria-pressed={topic === chosen}
                  onClick={() => choose(topic)}
                >
                  {topic}
                </button>
                <span>{names[topic]}</span>
              </th>
              <td>
                {top
                  .slice(0, 8)
                  .map(({ word }) => word)
                  .join(", ")}
              </td>
              <td class="numeric">{percent(shares[topic])}</td>
              {coherence && <td class="numeric">{coherence[topic].toFixed(3)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function mapNote({ model, report }: TopicResult): string {
  const chosen = report?.candidates ? `${plural(model.topics, "topic")} fit the text best. ` : "";
  const cut = model.topics > MAPPED_TOPICS ? ` These are the largest ${MAPPED_TOPICS}.` : "";
  return `${chosen}Size is share of the text; neighbours share words.${cut}`;
}

const unplacedWarnings = ({ unplaced = [] }: TopicResult) =>
  unplaced.map((name) => ({
    code: "UNPLACED_NAME",
    message: `No topic of its own is left for the name ${JSON.stringify(name)}. Give it seed words to keep it apart. The earlier model is under “Models”.`,
  }));

export function Topics({ result }: { result: TopicResult }) {
  const { model, origin, report } = result;
  const shares = useMemo(() => {
    const totals = model.topicTotals();
    const tokens = totals.reduce((sum, total) => sum + total, 0) || 1;
    return totals.map((total) => total / tokens);
  }, [model]);
  const [chosen, choose] = useState(shares.indexOf(Math.max(...shares)));
  const { value: words, error } = useTopWords(model, MAPPED_WORDS);
  if (!words) return <Pending error={error} />;
  const overview = { result, words, shares, chosen, choose };
  const chooseAndShow = (topic: number): void => {
    choose(topic);
    document.querySelector(".word-bars")?.scrollIntoView({ block: "center" });
  };
  return (
    <>
      <Warnings warnings={[...unplacedWarnings(result), ...(report?.warnings ?? [])]} frame={origin?.frame} />
      <Card half title="Topic map" note={mapNote(result)}>
        <TopicMap {...overview} />
      </Card>
      <WordBars result={result} topic={chosen} share={shares[chosen]} />
      {origin && <ShareOver result={result} origin={origin} topic={chosen} />}
      {origin && <Documents result={result} origin={origin} topic={chosen} words={words[chosen]} />}
      <Card
        title="All topics"
        note={
          result.coherence && "Coherence (NPMI) is higher where a topic's top words really turn up together."
        }
      >
        <TopicList {...overview} choose={chooseAndShow} />
      </Card>
      {report && report.history.length > 1 && (
        <Card
          title="How it learned"
          note={
            report.finishedEarly
              ? "Training was stopped early."
              : "Once the curve is level, more sweeps change little."
          }
        >
          <Curves history={report.history} height={220} />
        </Card>
      )}
    </>
  );
}
