// Serves one whole version of the site, with or without a connection. Every file is checked against its hash, and a
// new version takes over only when it is complete and no other page uses the old one.

declare const self: ServiceWorkerGlobalScope;
/** The build writes this. A file that is not `eager` is stored when it is first used. */
declare const SITE: { version: string; files: { path: string; integrity: string; eager: boolean }[] };

const PATIENCE_MS = 2000;
const { scope } = self.registration;
const CACHE = `${scope} ${SITE.version}`;
const FILES = new Map(SITE.files.map((file) => [new URL(file.path, scope).href, file]));

async function stored(url: string): Promise<Response> {
  const cache = await caches.open(CACHE);
  const found = await cache.match(url, { ignoreVary: true });
  if (found) return found;
  const response = await fetch(url, { integrity: FILES.get(url)?.integrity, cache: "no-cache" });
  // A full disk must not keep a file from the page.
  await cache.put(url, response.clone()).catch(() => {});
  return response;
}

async function install(): Promise<void> {
  const eager = [...FILES].filter(([, file]) => file.eager);
  const cache = await caches.open(CACHE);
  await cache.addAll(eager.map(([url, { integrity }]) => new Request(url, { integrity, cache: "no-cache" })));
}

async function activate(): Promise<void> {
  // The names come in the order of their making, and a later one may be installing.
  const names = (await caches.keys()).filter((name) => name.startsWith(`${scope} `));
  await Promise.all(names.slice(0, names.indexOf(CACHE)).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** A page asks for this as it loads. Any other page that is open still needs the files of the old version. */
async function takeOver(): Promise<void> {
  const pages = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (pages.filter(({ url }) => url.startsWith(scope)).length === 1) await self.skipWaiting();
}

/** Another site may be served at this address later, as is usual on localhost. */
async function leaveIfGone(): Promise<void> {
  const answer = await fetch(self.location.href, {
    method: "HEAD",
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => undefined);
  const isPage = answer?.ok && answer.headers.get("Content-Type")?.includes("html");
  if (isPage || answer?.status === 404) await self.registration.unregister();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/(index\.html)?([?#].*)?$/, "");
  if (event.request.method !== "GET" || !FILES.has(url)) return;
  if (url === scope) event.waitUntil(leaveIfGone());
  event.respondWith(stored(url));
});
