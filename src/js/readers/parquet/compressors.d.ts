// The package's index compiles WebAssembly as it loads, so its modules are imported one by one.
declare module "hyparquet-compressors/src/*.js" {
  export { decompressBrotli, decompressLz4, decompressLz4Raw, gunzip } from "hyparquet-compressors";
}
