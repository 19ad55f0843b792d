import type { ReactElement } from 'react';
import { Icon } from '../controls/Icon.tsx';
import { tabLabel, Tabs } from '../controls/Tabs.tsx';
import { placeLabel } from '../state/files.ts';
import { goTo } from '../state/showing.ts';
import { updateWorkspace, useStore } from '../state/store.ts';
import { Inputs } from './Inputs.tsx';

function Output(): ReactElement {
  const output = useStore((state) => state.report?.output);
  return output ? <pre className="output">{output}</pre> : <p className="hint">The code printed nothing.</p>;
}

const severityOrder = ['error', 'warning', 'info'];

function Problems(): ReactElement {
  const diagnostics = useStore((state) => state.report?.diagnostics) ?? [];
  if (diagnostics.length === 0) return <p className="hint">No problems.</p>;
  const sorted = diagnostics.toSorted(
    (a, b) =>
      severityOrder.indexOf(a.severity) - severityOrder.indexOf(b.severity) ||
      a.file.localeCompare(b.file) ||
      a.line - b.line,
  );
  return (
    <ul className="problems">
      {sorted.map(({ severity, message, ...place }, i) => (
        <li key={i}>
          <button type="button" onClick={() => goTo(place)}>
            <span role="img" aria-label={severity}>
              <Icon name={severity} />
            </span>
            <span className="message">{message}</span>
            <span className="value-line">
              {placeLabel(place)}:{place.column}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

const panels = { output: Output, problems: Problems, inputs: Inputs };

export function Dock(): ReactElement {
  const dock = useStore((state) => state.workspace.dock);
  const report = useStore((state) => state.report);
  const { output = '', diagnostics = [], inputs = [] } = report ?? {};
  const worst = severityOrder.find((severity) => diagnostics.some((diagnostic) => diagnostic.severity === severity));
  const tabs = [
    { id: 'output', label: tabLabel('Output', output ? output.trimEnd().split('\n').length : 0) },
    { id: 'problems', label: tabLabel('Problems', diagnostics.length, '', worst) },
    { id: 'inputs', label: tabLabel('Inputs', inputs.filter((input) => input.assumed).length, ' assumed', 'warning') },
  ] as const;
  const Panel = panels[dock];
  return (
    <section className="dock" aria-label="Output, problems and inputs">
      <div className="bar">
        <Tabs label="Panels" tabs={tabs} selected={dock} onSelect={(next) => updateWorkspace({ dock: next })} />
      </div>
      <div className="scroll" role="tabpanel" aria-label={dock} tabIndex={0}>
        <Panel />
      </div>
    </section>
  );
}
