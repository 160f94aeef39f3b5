import type { Progress } from "coppice";
import { count, seconds } from "../format.js";
import type { Settings } from "../settings.js";
import { Card } from "../ui/parts.js";
import { Curves, type History } from "./curves.js";

const PHASES = new Map([
  ["reading", "Reading the data"],
  ["binning", "Sorting values into bins"],
  ["weighing words", "Weighing the words"],
  ["selecting", "Finding how many rounds help"],
  ["trying shallow trees", "Trying shallower trees"],
  ["trying random splits", "Trying rougher splits"],
  ["trying a trend", "Trying a trend"],
  ["boosting", "Growing the trees"],
  ["growing", "Growing the trees"],
  ["choosing", "Choosing the number of topics"],
  ["starting", "Grouping similar documents"],
  ["sampling", "Sorting words into topics"],
]);
const SHOWN_TOPICS = 24;

/** Plots the phase with the most metrics, so that a refit without validation does not replace its curve. */
function historyOf(steps: Progress[]): History {
  const size = ({ metrics = {} }: Progress): number => Object.keys(metrics).length;
  const richest = steps.reduce((best, step) => (size(step) >= size(best) ? step : best), steps[0]);
  const history: History = [];
  for (const step of steps) {
    if (step.phase !== richest.phase || size(step) === 0) continue;
    // Progress repeats the last metrics until there are new ones, so repeats are skipped.
    if (Object.entries(step.metrics ?? {}).every(([name, value]) => history.at(-1)?.[name] === value))
      continue;
    if (step.done < (history.at(-1)?.iteration ?? 0)) history.length = 0;
    history.push({ ...step.metrics, iteration: step.done });
  }
  return history;
}

export function Live({ steps, mode }: { steps: Progress[]; mode: Settings["mode"] }) {
  const last = steps.at(-1);
  const history = historyOf(steps);
  const topWords = steps.findLast((step) => step.topWords)?.topWords;
  const doing = last
    ? `${PHASES.get(last.phase) ?? last.phase}: ${count(last.done)} of ${count(last.total)}, after ${seconds(last.seconds)}.`
    : "Starting.";
  return (
    <>
      <Card title="Learning" note={doing}>
        {history.length > 0 ? (
          <Curves history={history} height={mode === "topics" ? 200 : 340} />
        ) : (
          <p class="placeholder pending">The curve starts with the first measurement.</p>
        )}
      </Card>
      {topWords && (
        <Card
          title="Topics so far"
          note={topWords.length > SHOWN_TOPICS && `The first ${SHOWN_TOPICS} of ${topWords.length}.`}
        >
          <ul class="live-topics">
            {topWords.slice(0, SHOWN_TOPICS).map((words, topic) => (
              <li key={topic}>
                <span class="badge">{topic}</span> {words.slice(0, 6).join(", ")}
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
