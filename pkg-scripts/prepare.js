// npm runs this for `npm pack`, `npm publish` and an install from a git URL, which all need dist/.
// It also runs it after an install in this folder, which does not.
import { realpathSync } from "node:fs";
import { installAndBuild } from "./setup.js";
import { root } from "./shell.js";

const { npm_command: command = "", npm_config_local_prefix: project = root } = process.env;
const inThisFolder = realpathSync(project) === realpathSync(root);

if (!(inThisFolder && ["install", "ci"].includes(command))) installAndBuild();
