// The topics section of a file: beta, four arrays that each follow their length, and for a mixture the byte 1.
// The engine checks it.

import type { TopicCounts } from "../../core/topic-counts.js";

export interface TopicSection extends TopicCounts {
  alpha: number[];
  beta: number;
  /** Whether a document has one topic. Otherwise the model is LDA. */
  isMixture?: boolean;
}

export function packTopics({ alpha, beta, starts, counts, topics, isMixture }: TopicSection): Uint8Array {
  const arrays = [Float64Array.from(alpha), starts, counts, topics];
  const parts = [
    Float64Array.of(beta),
    ...arrays.flatMap((array) => [Uint32Array.of(array.length), array]),
    new Uint8Array(isMixture ? [1] : []),
  ];
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.byteLength, 0));
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of parts) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return bytes;
}

/** `bytes` must have passed the engine's checks, and start at offset 0. The counts are views of them. */
export function unpackTopics({ buffer }: Uint8Array): TopicSection {
  const view = new DataView(buffer);
  let end = 8;
  const next = (itemBytes: number): [start: number, length: number] => {
    const [start, length] = [end + 4, view.getUint32(end, true)];
    end = start + length * itemBytes;
    return [start, length];
  };
  return {
    beta: view.getFloat64(0, true),
    alpha: [...new Float64Array(buffer.slice(next(8)[0], end))],
    starts: new Uint32Array(buffer, ...next(4)),
    counts: new Uint32Array(buffer, ...next(4)),
    topics: new Uint16Array(buffer, ...next(2)),
    isMixture: end < buffer.byteLength,
  };
}
