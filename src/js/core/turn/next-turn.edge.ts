/** Next.js's edge runtime defines `setImmediate` and `MessageChannel`, but they throw when they are used. */
export const nextTurn = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));
