// The service worker. It keeps a copy of the whole build, so that every page works with no network. Its address names
// the build, so a new build installs a new one.

interface Lifetime extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface Fetching extends Event {
  readonly request: Request;
  respondWith(response: Promise<Response>): void;
}

// TypeScript cannot have the types of a page and of a service worker in one project.
const worker = self as unknown as { skipWaiting(): Promise<void>; clients: { claim(): Promise<void> } };
const root = new URL('./', location.href).href;
const prefix = `cutescope ${root} `;

async function install(): Promise<void> {
  const files: string[] = await (await fetch('files.json', { cache: 'no-cache' })).json();
  const cache = await caches.open(prefix + location.search);
  await cache.addAll([new Request(root, { cache: 'no-cache' }), ...files]);
  await worker.skipWaiting();
}

/** The build before this one stays too: a tab that is still open may yet load a part of it. */
async function activate(): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(prefix));
  await Promise.all(names.slice(0, -2).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** An asset's name holds its hash, so its copy is never out of date. */
async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

async function newest(request: Request, kept: string): Promise<Response> {
  try {
    return await fetch(request);
  } catch {
    return (await caches.match(kept, { cacheName: prefix + location.search, ignoreVary: true })) ?? Response.error();
  }
}

addEventListener('install', (event) => (event as Lifetime).waitUntil(install()));
addEventListener('activate', (event) => (event as Lifetime).waitUntil(activate()));
addEventListener('fetch', (given) => {
  const event = given as Fetching;
  const path = event.request.url.split(/[?#]/)[0].replace(root, '');
  if (path.startsWith('assets/')) event.respondWith(asset(event.request));
  else if (path === '' || path === 'index.html') event.respondWith(newest(event.request, root));
  else if (path === 'icon.svg') event.respondWith(newest(event.request, path));
});

export {};
