/** Long enough for any browser to have started the download. */
const URL_LIFE_MS = 60_000;

export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}
