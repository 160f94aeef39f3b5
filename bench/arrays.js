/**
 * JSON text in which each typed array is replaced by `{ $array: "Float32Array", at }`, so that bulk data can
 * reach another process as raw bytes.
 * @param {unknown} value
 * @param {(bytes: Uint8Array) => string} store keeps the bytes, and says where
 */
export function toJsonWithArrays(value, store) {
  return JSON.stringify(value, (_, item) =>
    ArrayBuffer.isView(item)
      ? {
          $array: item.constructor.name,
          at: store(new Uint8Array(item.buffer, item.byteOffset, item.byteLength)),
        }
      : item,
  );
}
