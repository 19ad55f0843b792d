import { type ReactElement, Suspense, lazy } from 'react';
import { Tabs, tabLabel } from '../controls/Tabs.tsx';
import { toneOf } from '../../service/accesses.ts';
import { useStore } from '../state/store.ts';
import { Accesses } from './Accesses.tsx';
import { Kernels } from './Kernels.tsx';
import { Values } from './Values.tsx';

const JourneyList = lazy(async () => ({ default: (await import('./JourneyList.tsx')).JourneyList }));

const panels = { values: Values, accesses: Accesses, kernels: Kernels, journey: JourneyList };

export function Lists(): ReactElement {
  const list = useStore((state) => state.list);
  const report = useStore((state) => state.report);
  const { bindings = [], accesses = [], launches = [] } = report ?? {};
  const conflicts = accesses.filter((access) => toneOf(access) === 'conflict').length;
  const tabs = [
    { id: 'values', label: tabLabel('Values', bindings.length) },
    {
      id: 'accesses',
      label:
        conflicts > 0
          ? tabLabel('Accesses', conflicts, conflicts > 1 ? ' conflicts' : ' conflict', 'error')
          : tabLabel('Accesses', accesses.length),
    },
    { id: 'kernels', label: tabLabel('Kernels', launches.length) },
    { id: 'journey', label: 'Journey' },
  ] as const;
  const Panel = panels[list];
  return (
    <section className="values" aria-label="Values, accesses and journey">
      <div className="bar">
        <Tabs label="Lists" tabs={tabs} selected={list} onSelect={(next) => useStore.setState({ list: next })} />
      </div>
      <Suspense>
        <Panel />
      </Suspense>
    </section>
  );
}
