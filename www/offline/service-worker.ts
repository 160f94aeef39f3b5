// Serves the site with or without a connection. Each version has a cache, which is filled whole or not at all, and a page
// that loads gets the newest. It then asks for files by their hashes, so it can get none of another version.

declare const self: ServiceWorkerGlobalScope;
/** The build writes this: the files to store at once. */
declare const FILES: { path: string; integrity: string }[];

const PATIENCE_MS = 2000;
const { scope } = self.registration;

/** Newest first. */
const cacheNames = async (): Promise<string[]> =>
  (await caches.keys()).filter((name) => name.startsWith(`${scope} `)).reverse();

async function find(url: string): Promise<{ cacheName: string; response: Response } | undefined> {
  for (const cacheName of await cacheNames()) {
    const response = await caches.match(url, { cacheName, ignoreVary: true });
    if (response) return { cacheName, response };
  }
  return undefined;
}

async function install(): Promise<void> {
  const name = `${scope} ${Date.now()}`;
  const requests = FILES.map(({ path, integrity }) => new Request(path, { integrity, cache: "no-cache" }));
  try {
    await (await caches.open(name)).addAll(requests);
  } catch (error) {
    await caches.delete(name);
    throw error;
  }
}

/** The browser activates a worker once every page of the one before has closed, so no page needs the older caches. */
async function activate(): Promise<void> {
  const [names, newest] = [await cacheNames(), await find(scope)];
  if (newest)
    await Promise.all(names.slice(names.indexOf(newest.cacheName) + 1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** A large sample is stored when it is first used. */
async function fetchAndKeep(request: Request): Promise<Response> {
  const response = await fetch(request);
  const newest = response.ok && request.integrity ? await find(scope) : undefined;
  // A full disk must not keep a file from the page.
  if (newest) await (await caches.open(newest.cacheName)).put(request.url, response.clone()).catch(() => {});
  return response;
}

/** Another site may be served at this address later, as is usual on localhost. */
async function leaveIfGone(): Promise<void> {
  const check = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) } as const;
  const answer = await fetch(self.location.href, check).catch(() => undefined);
  const isPage = answer?.ok && answer.headers.get("Content-Type")?.includes("html");
  if (isPage || answer?.status === 404) await self.registration.unregister();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const isPage = request.url.replace(/(index\.html)?([?#].*)?$/, "") === scope;
  if (isPage) event.waitUntil(leaveIfGone());
  event.respondWith(
    find(isPage ? scope : request.url).then((found) => found?.response ?? fetchAndKeep(request)),
  );
});
