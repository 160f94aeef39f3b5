// A PostgreSQL server of the test's own. It listens only on a socket in its own folder.

import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram, needs } from "../needs.js";
import { asText, createTable, quoted, standardType } from "./table.js";

/** Debian keeps the server's programs off PATH. */
const DEBIAN = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
const initdb =
  versions.map((version) => join(DEBIAN, version, "bin/initdb")).find(existsSync) ?? findProgram(["initdb"]);

/** The server refuses to run as root. */
const NOBODY = 65_534;

const ESCAPES = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };
const field = (cell) => asText(cell)?.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character]) ?? "\\N";

function open() {
  const folder = mkdtempSync(join(tmpdir(), "coppice-postgres-"));
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  // The caller's own PG variables could name another server. The zone must not matter, so it is an odd one.
  const env = { PATH: process.env.PATH, PGDATA: join(folder, "data"), PGHOST: folder, PGTZ: "Asia/Kolkata" };
  const setting = { ...user, env, cwd: folder, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" };
  const run = (name, args, input) =>
    execFileSync(join(dirname(realpathSync(initdb)), name), args, { ...setting, input });
  const psql = (input) => run("psql", ["-XAtq", "-v", "ON_ERROR_STOP=1", "-U", "test", "postgres"], input);

  function close() {
    process.off("exit", close);
    if (existsSync(join(env.PGDATA, "postmaster.pid"))) run("pg_ctl", ["stop", "--mode=immediate"]);
    rmSync(folder, { recursive: true });
  }
  process.on("exit", close);
  run("initdb", ["--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C"]);
  const options = `-c listen_addresses='' -k '${folder}' -c fsync=off -c datestyle=SQL,DMY`;
  run("pg_ctl", ["start", "--log", join(folder, "log"), "-o", options]);

  return {
    async load(table) {
      const lines = table.rows.map((row) => `${row.map(field).join("\t")}\n`);
      psql(
        `${createTable(table, standardType)}\nCOPY ${quoted(table.name)} FROM STDIN;\n${lines.join("")}\\.\n`,
      );
    },
    async query(sql) {
      const lines = psql(`SELECT row_to_json(result) FROM (${sql}) AS result;`).split("\n");
      return lines.filter(Boolean).map((line) => JSON.parse(line));
    },
    close,
  };
}

export const postgres = {
  dialect: "postgres",
  needs: needs(initdb, "PostgreSQL's initdb is not installed"),
  open,
};
