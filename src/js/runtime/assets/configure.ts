import { CoppiceError, show } from "../../core/errors.js";
import { checkOptions, type OptionsOf, option, rule } from "../../core/options.js";
import { resolveFolder } from "../../core/read-url.js";
import { isUrl } from "../../core/realm.js";

export const CONFIGURE_OPTIONS = {
  /** A folder with a copy of the package's `dist/assets`, for builds that cannot find those files. */
  assetBase: option(
    rule<string | URL>("a string or a URL", (value) => typeof value === "string" || isUrl(value)),
  ),
};

export interface Configuration extends OptionsOf<typeof CONFIGURE_OPTIONS> {}

let assetBase: URL | undefined;

/** Says where the `.wasm` and worker files are. Call it before the first job or model. */
export function configure(options: Configuration): void {
  checkOptions("configure", options, CONFIGURE_OPTIONS);
  const folder = options?.assetBase;
  try {
    assetBase = folder === undefined ? undefined : resolveFolder(String(folder).replace(/([^/])$/, "$1/"));
  } catch (cause) {
    throw new CoppiceError("INVALID_OPTION", `The assetBase ${show(folder)} is not a URL.`, {
      cause,
      option: "assetBase",
    });
  }
}

/** Where the user put a file, if they said. */
export const configuredUrl = (file: string): URL | undefined => assetBase && new URL(file, assetBase);
