import { stdin, stdout } from "node:process";
import { text } from "node:stream/consumers";
import { answers } from "./answers.js";

stdout.write(await answers(await text(stdin)));
