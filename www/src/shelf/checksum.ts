// Tells files and models apart by 32-bit FNV-1a. It guards against mistakes only, and reveals nothing of the content.

const START = 0x811c9dc5;

function mix(hash: number, values: ArrayLike<number>): number {
  let mixed = hash;
  for (let at = 0; at < values.length; at++) mixed = Math.imul(mixed ^ values[at], 0x01000193);
  return mixed;
}

const spell = (hash: number, length: number): string => `${(hash >>> 0).toString(36)}-${length.toString(36)}`;

export const checksum = (values: ArrayLike<number>): string => spell(mix(START, values), values.length);

const known = new WeakMap<Blob, string>();

export async function checksumOf(blob: Blob): Promise<string> {
  const found = known.get(blob);
  if (found) return found;
  const reader = blob.stream().getReader();
  let hash = START;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read())
    hash = mix(hash, piece.value);
  const sum = spell(hash, blob.size);
  known.set(blob, sum);
  return sum;
}
