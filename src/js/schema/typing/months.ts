// The names of months in other languages than English, as the runtime's `Intl` writes them.

type Months = Record<string, number>;

/** The earlier wins where a column's names fit several. */
const LANGUAGES = "de fr es it pt nl sv da nb fi pl cs sk hu ro tr ru uk bg el hr sl ca id de-AT".split(" ");

function monthsIn(language: string): Months {
  const months: Months = {};
  for (const month of ["long", "short"] as const) {
    // Many languages inflect the name when a day comes with it.
    for (const day of ["numeric", undefined] as const) {
      const format = new Intl.DateTimeFormat(language, { month, day, timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const parts = format.formatToParts(Date.UTC(2024, index, 15));
        const name =
          parts
            .find(({ type }) => type === "month")
            ?.value.toLowerCase()
            .replace(".", "") ?? "";
        if (/^\p{L}{3,}$/u.test(name)) months[name] = index + 1;
      }
    }
  }
  // Spreadsheets and Windows abbreviate March so in German.
  return language === "de" ? { ...months, mrz: 3 } : months;
}

const known = new Map<string, Months>();

function* languages(): Generator<Months> {
  for (const language of LANGUAGES) {
    if (!known.has(language)) known.set(language, monthsIn(language));
    yield known.get(language) as Months;
  }
}

/** The month that a name in lower case has in any of the languages, or 0. */
export function foreignMonth(name: string): number {
  for (const months of languages()) if (Object.hasOwn(months, name)) return months[name];
  return 0;
}

/** All the names of the language that has most of `names`, so that later files may have other months. */
export function monthNames(names: ReadonlySet<string>): Months {
  let [best, most] = [{}, 0];
  for (const months of languages()) {
    const count = [...names].filter((name) => Object.hasOwn(months, name)).length;
    if (count > most) [best, most] = [months, count];
    if (most === names.size) return best;
  }
  return { ...Object.fromEntries([...names].sort().map((name) => [name, foreignMonth(name)])), ...best };
}
