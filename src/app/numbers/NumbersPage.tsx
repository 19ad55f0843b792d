import type { ReactElement } from 'react';
import { Tabs } from '../controls/Tabs.tsx';
import './numbers.css';
import { Blocks } from './Blocks.tsx';
import { OneValue } from './OneValue.tsx';
import { settings } from './settings.ts';
import { TypeNames } from './TypeNames.tsx';

const TABS = [
  { id: 'value', label: 'One value' },
  { id: 'block', label: 'Block scaling' },
  { id: 'names', label: 'Type names' },
] as const;

export function NumbersPage(): ReactElement {
  const state = settings.use();
  return (
    <main className="numbers">
      <div className="bar">
        <Tabs label="Numbers" tabs={TABS} selected={state.tab} onSelect={(tab) => settings.set({ tab })} />
      </div>
      {state.tab === 'value' && <OneValue state={state} />}
      {state.tab === 'block' && <Blocks state={state} />}
      {state.tab === 'names' && <TypeNames />}
    </main>
  );
}
