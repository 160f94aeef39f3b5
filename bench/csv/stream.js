// Reads the flights, repeated, from a stream. Run in a process of its own, to measure its memory.

import { readCsv } from "coppice/csv";
import { time } from "../measure.js";
import { flightsCsv } from "./flights.js";

const { smoke, copies } = JSON.parse(process.argv[2]);
const { header, body } = flightsCsv(smoke);
const bytes = Buffer.from(body);
const stream = new ReadableStream({
  start(controller) {
    controller.enqueue(header);
    for (let copy = 0; copy < copies; copy++) controller.enqueue(bytes);
    controller.close();
  },
});
const before = process.memoryUsage.rss();
const { seconds, value } = await time(() => readCsv(stream));
const grown = process.resourceUsage().maxRSS * 1024 - before;
console.log(JSON.stringify({ seconds, rows: value.length, fileBytes: copies * bytes.length, grown }));
