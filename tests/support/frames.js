import assert from "node:assert/strict";

export const codes = (frame) => frame.warnings.map(({ code }) => code);

/** A frame's names, types and cells, in order. */
export const contentOf = (frame) =>
  frame.types.map(({ name, type }) => [name, type, [...frame.column(name)]]);

export const assertRefused = (reading, message, code = "INVALID_DATA") =>
  assert.rejects(reading, { name: "CoppiceError", code, message });

export function inChunks(bytes, size) {
  let at = 0;
  return new ReadableStream({
    pull(controller) {
      if (at >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(at, at + size));
      at += size;
    },
  });
}
