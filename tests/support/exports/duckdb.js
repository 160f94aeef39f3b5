// DuckDB, in this process.

import { needs } from "../needs.js";
import { asText, createTable, standardType } from "./table.js";

// Its binary is an optional dependency, which some platforms lack.
const library = await import("@duckdb/node-api").catch(() => undefined);

async function open() {
  const instance = await library.DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'America/St_Johns'");
  return {
    async load(table) {
      await connection.run(createTable(table, standardType));
      const appender = await connection.createAppender(table.name);
      for (const row of table.rows) {
        for (const cell of row) {
          if (cell === null) appender.appendNull();
          else appender.appendVarchar(asText(cell));
        }
        appender.endRow();
      }
      appender.closeSync();
    },
    query: async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJS(),
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

export const duckdb = { dialect: "duckdb", needs: needs(library, "@duckdb/node-api does not load"), open };
