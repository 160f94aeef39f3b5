// Keeps docs/performance.md. Each suite has a marked part, which only a run of that suite replaces.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { drawChart } from "./chart.js";
import { settings, significant } from "./measure.js";
import { PINS } from "./python.js";

/**
 * @typedef {object} ResultTable what a suite gives, in a list
 * @property {string} title
 * @property {string} method
 * @property {string[]} columns
 * @property {(string | number)[][]} rows fractions are shown to 3 digits
 * @property {import("./chart.js").Bar[]} [headlines] bars for the chart at the top
 */

const PAGE = new URL("../docs/performance.md", import.meta.url);
const CHART = new URL("../docs/performance.svg", import.meta.url);
const PART = /^<!-- suite (\S+) (.*) -->\n([\s\S]*?)\n<!-- end -->$/gm;
const FIRST = ["trees", "topics", "predict", "quality"];

/** @param {string | number} cell */
function formatCell(cell) {
  if (typeof cell !== "number") return String(cell).replaceAll("|", "\\|");
  const rounded = Math.abs(cell) >= 100 ? Math.round(cell) : significant(cell);
  return rounded.toLocaleString("en-US", { maximumSignificantDigits: 15 });
}

/** @param {ResultTable[]} tables */
export function formatTables(tables) {
  /** @param {(string | number)[]} cells */
  const line = (cells) => `| ${cells.map(formatCell).join(" | ")} |`;
  return tables
    .map(({ title, method, columns, rows }) => {
      const rule = columns.map((_, at) => (rows.some((row) => typeof row[at] === "number") ? "--:" : "---"));
      return [`### ${title}`, "", method, "", line(columns), line(rule), ...rows.map(line)].join("\n");
    })
    .join("\n\n");
}

/** @param {string} path */
const readManifest = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));

function describeMachine() {
  const hardware = `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `coppice ${readManifest("../package.json").version}, Node ${process.versions.node}, ${type()}, ${hardware}`;
}

function introduction() {
  /** @param {Record<string, string>} versions */
  const list = (versions) =>
    Object.entries(versions)
      .map((entry) => entry.join(" "))
      .join(", ");
  return `# Performance

\`npm run bench -- --write\` writes this page; [development.md](development.md#benchmarks) says how to run it.
Each comparison is made in one run, on the same data and threads, so the ratios carry over to other machines
better than the seconds do.

![How many times as fast as its peer coppice is, for each headline job](performance.svg)

Peers from PyPI: ${list(PINS)}. From npm: ${list(readManifest("npm/package.json").dependencies)}.`;
}

/**
 * @param {string} suite
 * @param {ResultTable[]} tables
 */
export function writeReport(suite, tables) {
  const page = existsSync(PAGE) ? readFileSync(PAGE, "utf8") : "";
  const parts = new Map([...page.matchAll(PART)].map(([, name, bars, text]) => [name, { bars, text }]));
  const [flag, caveat] = settings.once
    ? [" --once", " Each figure is from a single run, in place of the best of several that the methods name."]
    : ["", ""];
  parts.set(suite, {
    bars: JSON.stringify(tables.flatMap((table) => table.headlines ?? [])),
    text: `## \`npm run bench -- ${suite}${flag}\`\n\n${describeMachine()}.${caveat}\n\n${formatTables(tables)}\n`,
  });
  /** @param {string} name */
  const rank = (name) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  const sorted = [...parts].sort(([a], [b]) => rank(a) - rank(b) || a.localeCompare(b));
  const body = sorted.map(
    ([name, { bars, text }]) => `<!-- suite ${name} ${bars} -->\n${text}\n<!-- end -->`,
  );
  writeFileSync(PAGE, `${[introduction(), ...body].join("\n\n")}\n`);
  writeFileSync(CHART, drawChart(sorted.flatMap(([, { bars }]) => JSON.parse(bars))));
}
