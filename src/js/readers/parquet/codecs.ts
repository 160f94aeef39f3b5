import type { CompressionCodec, Compressors } from "hyparquet";
import { CoppiceError } from "../../core/errors.js";

type Decompress = NonNullable<Compressors["GZIP"]>;

/** Each writes into an array of the size that the page states, and so cannot grow past it. */
const LOADERS: Partial<Record<CompressionCodec, () => Promise<Decompress>>> = {
  async GZIP() {
    const { gunzip } = await import("hyparquet-compressors/src/gzip.js");
    return (bytes, size) => gunzip(bytes, new Uint8Array(size));
  },
  async ZSTD() {
    const { decompress } = await import("fzstd");
    return (bytes, size) => decompress(bytes, new Uint8Array(size));
  },
  BROTLI: async () => (await import("hyparquet-compressors/src/brotli.js")).decompressBrotli,
  LZ4: async () => (await import("hyparquet-compressors/src/lz4.js")).decompressLz4,
  LZ4_RAW: async () => (await import("hyparquet-compressors/src/lz4.js")).decompressLz4Raw,
};

/** Loads what `codec` needs. hyparquet has Snappy built in. */
export async function loadCodec(codec: CompressionCodec): Promise<Compressors> {
  if (codec === "UNCOMPRESSED" || codec === "SNAPPY") return {};
  const load = LOADERS[codec];
  if (load) return { [codec]: await load() };
  const message = `The Parquet file's compression, ${codec ?? "an unknown one"}, is not supported. Save it with Snappy or Zstandard.`;
  throw new CoppiceError("INVALID_DATA", message);
}
