import { capabilities } from "coppice";
import { useState } from "preact/hooks";
import { number, plural, seconds } from "../format.js";
import type { Origin } from "../store.js";
import { trainTable } from "../tables/train.js";
import { trainText } from "../topics/train.js";
import { Bars, Card } from "../ui/parts.js";
import { type Work, work } from "../work.js";

const STEPS = 50;

/** The number of topics is that of the model, so that choosing it is no part of the race. */
type Course = Origin & { topics?: number };

interface Lap {
  threads: number;
  seconds: number;
  file: Uint8Array;
}

async function lap(
  { frame, settings, topics }: Course,
  threads: number,
  steps: number,
  { signal, onProgress }: Work,
): Promise<Lap> {
  const train = settings.mode === "topics" ? trainText : trainTable;
  const model = await train(
    frame,
    { ...settings, rounds: steps, iterations: steps, topics },
    { threads, signal, onProgress },
  );
  return {
    threads: model.report?.threads ?? threads,
    seconds: model.report?.seconds ?? 0,
    file: model.save(),
  };
}

function verdict([one, all]: Lap[]): string {
  const same = one.file.length === all.file.length && one.file.every((byte, at) => byte === all.file[at]);
  const ratio = one.seconds / all.seconds;
  const speed =
    ratio > 1.05 ? `${number(ratio)} times as fast.` : "No faster: the job is small, or the device is busy.";
  return `${speed} The two models ${same ? "are the same, byte for byte" : "differ"}.`;
}

export function Race({ origin }: { origin: Course }) {
  const [laps, setLaps] = useState<Lap[]>([]);
  const { threads } = capabilities();
  const race = () =>
    work("Racing", "The race failed", async (job) => {
      const done: Lap[] = [];
      for (const racers of [1, threads]) {
        job.stage(`Racing on ${plural(racers, "thread")}`);
        // A warm-up of one step keeps the start of the workers out of the timing.
        await lap(origin, racers, 1, job);
        done.push(await lap(origin, racers, STEPS, job));
        setLaps([...done]);
      }
    });
  const steps = `${STEPS} ${origin.settings.mode === "topics" ? "sweeps" : "rounds"}`;
  return (
    <Card
      half
      title="One thread against all"
      note={
        threads > 1
          ? `Trains ${steps} on your data, twice.`
          : "This page has only one thread, so there is no race."
      }
    >
      {laps.length > 0 && (
        <Bars
          bars={laps.map((one) => ({
            label: plural(one.threads, "thread"),
            value: one.seconds,
            text: seconds(one.seconds),
          }))}
        />
      )}
      {laps.length === 2 && <p role="status">{verdict(laps)}</p>}
      <button type="button" class="button" disabled={threads < 2} onClick={race}>
        Race
      </button>
    </Card>
  );
}
