// For each constant of src/js/core/limits.ts, calls whose input is past it.

import { crossValidate, loadModel, trainBoostedTrees, trainForest, trainTopics } from "coppice";
import { readCsv } from "coppice/csv";
import { readTable } from "coppice/files";
import { importModel, readLdaC, readLibsvm, readUci, topicsFromCounts } from "coppice/interop";
import { importSources } from "../../pkg-scripts/import-sources.js";
import { fixture, rowsXml, SHEET, withStatedSize, workbook } from "../support/workbooks.js";
import { putTogether, takeApart } from "./container.js";
import { samples } from "./seeds.js";

export const LIMITS = await importSources(["src/js/core/limits.ts"]);

const TABLE = { x: [1, 2, 3, 4], y: [1, 2, 3, 5] };
const boost = (options, table = TABLE) => trainBoostedTrees(table, { target: "y", ...options });
const count = (length) => Float64Array.from({ length }, (_, at) => at);
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
/** Its pages are never touched, so it takes no memory. */
const zeros = (length) => new Uint8Array(length);
const emptyCsr = (rows, columns) => ({
  format: "csr",
  indptr: new Uint32Array(rows + 1),
  indices: [],
  values: [],
  shape: [rows, columns],
});

function lines(header, line, count) {
  const bytes = Buffer.alloc(header.length + line.length * count, header);
  return bytes.fill(line, header.length);
}

/** Rows may stop short of the columns that have no name. */
const wideHeader = (columns) => `a,b${",".repeat(columns - 2)}\n`;

function* repeated(first, piece) {
  yield Buffer.from(first);
  for (const bytes = Buffer.from(piece); ; ) yield bytes;
}
const endless = (first, piece) => ReadableStream.from(repeated(first, piece));

function xgboostWith(parameters) {
  const document = JSON.parse(samples(".xgboost")[0]);
  Object.assign(document.learner.learner_model_param, parameters);
  return document;
}

async function modelWithColumns(columns) {
  const file = takeApart((await importModel(xgboostWith({}))).save());
  const section = file.sections.find(({ tag }) => tag === "HEAD");
  const head = JSON.parse(section.body);
  section.body = Buffer.from(JSON.stringify({ ...head, schema: { ...head.schema, columns: [columns] } }));
  return putTogether(file);
}

/** A Parquet file whose first page claims to unpack to 2^31 - 1 bytes. */
function parquetWithHugePage() {
  const bytes = fixture("orders-zstd.parquet");
  // After the magic and the page's type comes its size, in two bytes.
  return Buffer.concat([bytes.subarray(0, 7), Buffer.of(0xfe, 0xff, 0xff, 0xff, 0x0f), bytes.subarray(9)]);
}

const longString = { "xl/sharedStrings.xml": `<sst><si><t>${"x".repeat(1e6)}</t></si></sst>` };

// This also starts the workers, so that no refusal is charged for them.
const wideTopics = await trainTopics([["a"], ...new Array(LIMITS.MAX_MIXTURE_CELLS / 10_000).fill([])], {
  topics: 10_000,
  iterations: 1,
});

/** Whether input is past this shows only once that much has been read, which takes too long for a test. */
export const COUNTED_WHILE_READING = ["MAX_FEATURES"];

/** The processor seconds allowed where a refusal takes more than one, since each row is parsed. */
export const SLOW_REFUSALS = { MAX_FILE_ROWS: 20 };

/** Each call takes the limit plus one. */
export const OVERSIZED = {
  MAX_THREADS: [(threads) => boost({ threads })],
  MAX_BINS: [(bins) => boost({ bins })],
  MAX_CATEGORIES: [(maxCategories) => boost({ maxCategories })],
  MAX_LEAVES: [(leaves) => boost({ leaves })],
  MAX_ROUNDS: [(rounds) => boost({ rounds }), (trees) => trainForest(TABLE, { target: "y", trees })],
  MAX_FOLDS: [(folds) => crossValidate(trainForest, TABLE, { target: "y", folds })],
  MAX_ROWS: [
    (rows) => boost({}, { x: zeros(rows), y: zeros(rows) }),
    (rows) => boost({ target: zeros(rows) }, { format: "dense", values: zeros(rows), shape: [rows, 1] }),
  ],
  MAX_COLUMNS: [
    (columns) => boost({ target: [1, 2] }, emptyCsr(2, columns)),
    (columns) =>
      boost({ target: [1, 2] }, { format: "dense", values: zeros(2 * columns), shape: [2, columns] }),
  ],
  MAX_CLASSES: [(classes) => boost({ task: "classification" }, { x: count(classes), y: count(classes) })],
  MAX_RELEVANCE: [(relevance) => boost({ target: [0, 1, 2, relevance], group: [0, 0, 1, 1] })],

  MAX_TOPICS: [
    (topics) => trainTopics([["a"]], { topics }),
    (topics) => topicsFromCounts({ counts: emptyCsr(1, topics), vocabulary: ["a"], alpha: 1, beta: 1 }),
  ],
  MAX_TOPIC_ITERATIONS: [(iterations) => trainTopics([["a"]], { iterations })],
  MAX_CORPUS_DOCUMENTS: [(length) => trainTopics({ length }), (documents) => readUci(`${documents}\n1\n0\n`)],
  MAX_CORPUS_TOKENS: [(tokens) => trainTopics({ format: "dense", values: [tokens], shape: [1, 1] })],
  MAX_DISTINCT_WORDS: [(words) => trainTopics(emptyCsr(1, words)), (words) => readLdaC(`1 ${words - 1}:1`)],
  MAX_MIXTURE_CELLS: [() => wideTopics.training.mixtures()],

  MAX_MODEL_COLUMNS: [
    async (columns) => loadModel(await modelWithColumns(columns)),
    (columns) => importModel(xgboostWith({ num_feature: columns })),
    (columns) => readLibsvm(`1 ${columns}:1`),
  ],
  MAX_MODEL_OUTPUTS: [(outputs) => importModel(xgboostWith({ num_class: outputs }))],
  MAX_METADATA_DEPTH: [
    (depth) => wideTopics.save({ metadata: JSON.parse(nested(depth)) }),
    (depth) => {
      const file = takeApart(wideTopics.save());
      file.sections.push({ tag: "meta", body: Buffer.from(nested(depth)) });
      return loadModel(putTogether(file));
    },
  ],
  MAX_IMPORT_BYTES: [(bytes) => importModel(zeros(bytes)), (bytes) => readLibsvm(zeros(bytes))],
  MAX_IMPORT_DEPTH: [(depth) => importModel(Buffer.from("{i\x01a".repeat(depth)))],

  MAX_FILE_BYTES: [(bytes) => readCsv(zeros(bytes)), (bytes) => readTable(zeros(bytes))],
  MAX_UNPACKED_BYTES: [
    (bytes) => readTable(withStatedSize(fixture("orders.xlsx"), SHEET, bytes)),
    () => readTable(workbook(rowsXml([['<c t="s"><v>0</v></c>']]).repeat(2001), { parts: longString })),
    () => readTable(parquetWithHugePage()),
  ],
  MAX_WORKBOOK_INDEX_BYTES: [
    (bytes) => readTable(withStatedSize(fixture("orders.xlsx"), "xl/styles.xml", bytes)),
  ],
  MAX_FILE_DEPTH: [
    (depth) => readTable(`{"a":${nested(depth)}}`),
    (depth) => readTable(workbook("<a>".repeat(depth))),
  ],
  MAX_FILE_ROWS: [(rows) => readCsv(lines("a\n", "1\n", rows))],
  MAX_FILE_CELLS: [
    ...["1,2\n", '"1","two\nlines"\n'].map(
      (line) => (cells) => readCsv(lines(wideHeader(10_000), line, Math.ceil(cells / 10_000))),
    ),
    // A stream's rows are stored up to the limit, so this one is wide enough to pass it in its first piece.
    () => readCsv(endless(wideHeader(20_000), "1,2\n".repeat(30_000))),
  ],
  MAX_FILE_COLUMNS: [(columns) => readCsv(`${"a,".repeat(columns - 1)}a\n${"1,".repeat(columns - 1)}1\n`)],
  MAX_FILE_ROW_LENGTH: [
    (length) => readCsv(`a\n${"x".repeat(2 * length)}\n`),
    () => readCsv(endless('a,b\n1,"', "x".repeat(65536))),
    () => readTable(endless('[{"a":"', "x".repeat(65536))),
  ],
};
