import { bytes, seconds } from "../format.js";
import { Scroller } from "../ui/parts.js";
import { setupFacts } from "./setup-facts.js";
import type { Shelved } from "./storage.js";

function factsOf(entry: Shelved): Map<string, string | undefined> {
  return new Map([
    ...entry.scores.map(({ label, text }) => [label, text] as const),
    ["Data", entry.name],
    ["Model", entry.about],
    ["File", bytes(entry.bytes)],
    ["Training", entry.report && seconds(entry.report.seconds)],
    ...setupFacts(entry),
  ]);
}

/** The one model with the best score of that name, if there is one. */
function bestAt(label: string, entries: Shelved[]): Shelved | undefined {
  const scores = entries.map((entry) => entry.scores.find((score) => score.label === label));
  const merits = scores.map((score) =>
    score ? (score.lowerIsBetter ? -score.value : score.value) : Number.NaN,
  );
  const best = merits.indexOf(Math.max(...merits));
  return scores.filter((score) => score?.text === scores[best]?.text).length === 1
    ? entries[best]
    : undefined;
}

export function Comparison({ entries }: { entries: Shelved[] }) {
  const facts = entries.map(factsOf);
  const labels = new Set([
    ...entries.flatMap(({ scores }) => scores.map(({ label }) => label)),
    ...facts.flatMap((one) => [...one.keys()]),
  ]);
  const isFair = entries.every(({ testedOn }) => testedOn !== undefined && testedOn === entries[0].testedOn);
  return (
    <div class="comparison">
      <h3>Side by side</h3>
      <p class="note">
        {isFair
          ? "They were scored on the same rows, so their scores can be compared."
          : "They were not scored on the same rows and column, so their scores do not say which is better."}
      </p>
      <Scroller label="The models side by side">
        <table>
          <thead>
            <tr>
              <td />
              {entries.map(({ key, title }) => (
                <th key={key} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Array.from(labels, (label) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                {entries.map((entry, at) => (
                  <td key={entry.key}>
                    {facts[at].get(label) ?? "–"}{" "}
                    {isFair && bestAt(label, entries) === entry && <span class="badge">best</span>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </div>
  );
}
