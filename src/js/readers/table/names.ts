/**
 * Gives each column a name of its own, when called for the columns in order. Blank names become `f0`, `f1`, ...
 * by position, and repeats get `_2`, `_3`, ... No name that is made up is one of those `given`.
 */
export function createNamer(given: string[] = []): (name: string, column: number) => string {
  const reserved = new Set(given);
  const taken = new Set<string>();
  const uses = new Map<string, number>();
  return (name, column) => {
    const base = name || `f${column}`;
    let [usable, use] = [base, uses.get(base) ?? 1];
    while (taken.has(usable) || (usable !== name && reserved.has(usable))) usable = `${base}_${++use}`;
    uses.set(base, use);
    taken.add(usable);
    return usable;
  };
}
