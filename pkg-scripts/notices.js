// Writes the licences of the libraries whose code is inside dist/.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { root } from "./shell.js";
import { askCargo, WASM_TARGET } from "./toolchain.js";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Library */

/** @returns {Library[]} */
function linkedCrates() {
  const tree = ["tree", "--target", WASM_TARGET, "--edges", "normal,no-proc-macro", "--prefix", "none"];
  const linked = new Set(askCargo(tree).match(/^\S+ v\S+/gm));
  /** @type {(Library & { source: string | null, manifest_path: string })[]} */
  const crates = JSON.parse(
    askCargo(["metadata", "--format-version=1", "--filter-platform", WASM_TARGET]),
  ).packages;
  return crates
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/**
 * @param {string[]} sources
 * @returns {Library[]}
 */
function bundledPackages(sources) {
  const folders = new Set(
    sources.flatMap((source) => source.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  return [...folders].sort().map((path) => {
    const folder = join(root, path);
    return { ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder };
  });
}

const SNOWBALL = join(root, "pkg-scripts/snowball-licence.txt");

/**
 * The licences of other people's work inside a package, from the package's folder. The stemmers are made from
 * the Snowball project's algorithms, and neither package carries that licence.
 * @type {Record<string, string[] | undefined>}
 */
const FURTHER_LICENCES = {
  stopword: ["dist/3rd-party.txt"],
  "@orama/stemmers": [SNOWBALL],
  porter2: [SNOWBALL],
  "hyparquet-compressors": [join(root, "pkg-scripts/decompressor-credits.txt")],
};

/** @param {Library} library */
function notice({ name, version, license, folder }) {
  const files = readdirSync(folder).filter((file) => /^licen[cs]e|^notice/i.test(file));
  // Where a library offers a choice, we take MIT.
  const mit = license.includes(" AND ") ? [] : files.filter((file) => /mit/i.test(file));
  const chosen = [...(mit.length > 0 ? mit : files), ...(FURTHER_LICENCES[name] ?? [])];
  const texts = chosen.map((file) => readFileSync(resolve(folder, file), "utf8").trim());
  return [`======== ${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** @param {string[]} sources the files that went into the bundles */
export const packageNotices = (sources) => bundledPackages(sources).map(notice);

/** @param {string[]} sources the files that went into the bundles */
export function writeNotices(sources) {
  const heading =
    "coppice includes parts of Rust's standard library (MIT OR Apache-2.0) and of these libraries.\n" +
    "The full text of the Apache License 2.0 is in LICENSE-APACHE, at the root of this package.";
  const notices = [...packageNotices(sources), ...linkedCrates().map(notice)];
  writeFileSync(join(root, "dist/THIRD-PARTY-NOTICES.txt"), `${[heading, ...notices].join("\n\n")}\n`);
}
