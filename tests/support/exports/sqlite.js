// SQLite, through its command-line shell.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { findProgram, needs } from "../needs.js";
import { scratchFolder } from "../scratch.js";
import { createTable, quoted } from "./table.js";

const program = findProgram(["sqlite3"]);
const TYPES = { double: "REAL", boolean: "INTEGER", integer: "INTEGER", decimal: "NUMERIC" };

/** Numbers and text go in as bytes, so that they do not depend on how the exporter writes constants. */
function constant(cell) {
  if (cell === null || Number.isNaN(cell)) return "NULL";
  if (typeof cell === "boolean" || Number.isSafeInteger(cell)) return String(+cell);
  if (typeof cell !== "number") {
    const text = cell instanceof Date ? cell.toISOString() : cell;
    return `CAST(x'${Buffer.from(text).toString("hex")}' AS TEXT)`;
  }
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(cell);
  return `ieee754_from_blob(x'${bytes.toString("hex")}')`;
}

function open() {
  const file = join(scratchFolder(), "test.db");
  const run = (input) =>
    execFileSync(program, ["-bail", "-json", file], {
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      stdio: "pipe",
    });
  return {
    async load(table) {
      const inserts = table.rows.map(
        (row) => `INSERT INTO ${quoted(table.name)} VALUES (${row.map(constant)});\n`,
      );
      const create = createTable(table, (type) => TYPES[type] ?? "TEXT");
      run(`PRAGMA synchronous = OFF; BEGIN; ${create}\n${inserts.join("")}COMMIT;`);
    },
    query: async (sql) => JSON.parse(run(`${sql};`) || "[]"),
    close() {},
  };
}

export const sqlite = { dialect: "sqlite", needs: needs(program, "no sqlite3 on PATH"), open };
