import { useStore } from './store.ts';

/** A slow text should not keep its editor away for long. */
const delayMilliseconds = 3000;

/** Settles once the first run is on the screen. Whatever that does not need waits for this before it loads. */
export const firstPicture = new Promise<void>((resolve) => {
  const stop = useStore.subscribe(({ running }) => {
    if (running) return;
    stop();
    requestAnimationFrame(() => setTimeout(resolve));
    // A hidden tab has no frames.
    setTimeout(resolve, 100);
  });
  setTimeout(resolve, delayMilliseconds);
});
