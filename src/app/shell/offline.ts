import { firstPicture } from '../state/first-picture.ts';

/** Leaves the network to the editor first. */
const pause = 2000;

/** Where service workers are missing or refused, the app simply needs its server. `build` tells one build from another. */
export async function keepForOffline(build: string): Promise<void> {
  await firstPicture;
  await new Promise((resume) => setTimeout(resume, pause));
  await navigator.serviceWorker?.register(`./offline.js?${encodeURIComponent(build)}`).catch(() => undefined);
}
