import { type ReactElement, Suspense, lazy, useMemo } from 'react';
import { useStore } from '../state/store.ts';

const Verdicts = lazy(async () => ({ default: (await import('../explain/Verdicts.tsx')).Verdicts }));

/** The first pin against the pane beside it. */
export function PinComparison(): ReactElement {
  const panes = useStore((state) => state.panes);
  const pair = useMemo(
    () =>
      panes
        .slice(0, 2)
        .flatMap(({ binding, picture }) => (binding ? [{ name: binding.name, summary: binding, picture }] : [])),
    [panes],
  );
  return <Suspense>{pair.length === 2 && <Verdicts pair={pair} />}</Suspense>;
}
