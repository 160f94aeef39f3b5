// Made from `runtime/` by pkg-scripts/export-runtime.js.

declare module "#export-runtime" {
  /** The top-level declarations, each after those that it needs in order to run. */
  const declarations: { name: string; uses: string[]; code: string }[];
  export default declarations;
}
