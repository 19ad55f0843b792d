import { useEffect, useState } from 'react';
import { useStore } from './store.ts';

const delayMilliseconds = 500;

/**
 * Whether the user has waited long enough for a run to be told so. A delayed CSS animation would do the same, but it has
 * the browser draw frames and rebuild layers during every run, which makes the quick ones slower.
 */
export function useIsWaiting(): boolean {
  const running = useStore((state) => state.running);
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    if (!running) return undefined;
    const timer = setTimeout(() => setLate(true), delayMilliseconds);
    return () => {
      clearTimeout(timer);
      setLate(false);
    };
  }, [running]);
  return running && isLate;
}
