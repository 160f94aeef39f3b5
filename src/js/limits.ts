// Every stated limit. Each is a row of docs/errors-and-limits.md.

export const MAX_THREADS = 256;
