import { DAY } from "../../schema/read/dates.js";
import { dateText } from "../table/moments.js";

/** Gives a moment's offset in `zone`, as `+01:00`. A zone that the runtime does not know counts as UTC. */
function offsetsIn(zone: string): (time: number) => string {
  if (/^[+-]\d\d:\d\d$/.test(zone)) return () => zone;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  } catch {
    return () => "+00:00";
  }
  const exact = (time: number): string => /GMT([+-]\d\d:\d\d)/.exec(format.format(time))?.[1] ?? "+00:00";
  // Intl is slow, so it is asked once for a day, unless the clocks change on that day.
  const days = new Map<number, string | undefined>();
  return (time) => {
    const start = Math.floor(time / DAY) * DAY;
    if (!days.has(start)) days.set(start, exact(start) === exact(start + DAY) ? exact(start) : undefined);
    return days.get(start) ?? exact(time);
  };
}

/** The years 1 to 9999. */
const [EARLIEST, LATEST] = [-62_135_596_800_000, 253_402_300_800_000];

/** Writes moments by the clock of `zone`, so that their hours and weekdays are the local ones. */
export function zonedText(zone: string): (time: number) => string {
  const offsetOf = offsetsIn(zone);
  return (time) => {
    if (!(time > EARLIEST && time < LATEST)) return dateText(time);
    const offset = offsetOf(time);
    const minutes = Number(offset.slice(1, 3)) * 60 + Number(offset.slice(4));
    return dateText(time + (offset[0] === "-" ? -minutes : minutes) * 60_000, offset);
  };
}
