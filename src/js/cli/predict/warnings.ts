import type { Notice } from "../messages.js";

/** The first warning of each kind about each column, among those of all chunks. */
export class FileWarnings {
  readonly #found = new Map<string, { notice: Notice; repeats: boolean }>();

  add(notices: Notice[]): void {
    for (const notice of notices) {
      const key = `${notice.code} ${notice.column}`;
      const first = this.#found.get(key);
      this.#found.set(key, { notice: first?.notice ?? notice, repeats: !!first });
    }
  }

  /** A message that counts cells has counted those of one chunk. */
  get all(): Notice[] {
    return Array.from(this.#found.values(), ({ notice, repeats }) =>
      repeats && notice.line !== undefined
        ? { ...notice, message: `${notice.message} Later rows have more.` }
        : notice,
    );
  }
}
