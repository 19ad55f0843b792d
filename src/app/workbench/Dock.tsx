import { type ReactElement, Suspense, lazy, useState } from 'react';
import { IconButton } from '../controls/Icon.tsx';
import { Tabs, tabLabel } from '../controls/Tabs.tsx';
import { updateWorkspace, useStore } from '../state/store.ts';
import { Inputs } from './Inputs.tsx';
import { ProblemList, severityOrder } from '../controls/ProblemList.tsx';

function Output(): ReactElement {
  const output = useStore((state) => state.report?.output);
  return output ? <pre className="output">{output}</pre> : <p className="hint">The code printed nothing.</p>;
}

function Problems(): ReactElement {
  const diagnostics = useStore((state) => state.report?.diagnostics) ?? [];
  if (diagnostics.length === 0) return <p className="hint">No problems.</p>;
  return <ProblemList diagnostics={diagnostics} />;
}

const CompanionPanel = lazy(async () => ({
  default: (await import('../companion/CompanionPanel.tsx')).CompanionPanel,
}));

const panels = { output: Output, problems: Problems, inputs: Inputs, companion: CompanionPanel };

export function Dock(): ReactElement {
  const kept = useStore((state) => state.workspace.dock);
  // This tab is no part of the workspace, so no link can open it.
  const [showsCompanion, setShowsCompanion] = useState(false);
  const [unfolded, setUnfolded] = useState<boolean>();
  const report = useStore((state) => state.report);
  const { output = '', diagnostics = [], inputs = [] } = report ?? {};
  const worst = severityOrder.find((severity) => diagnostics.some((diagnostic) => diagnostic.severity === severity));
  // A document that comes with an error opens on it. An error that is typed does not move the panels.
  const document = useStore((state) => state.document);
  const [arrival, setArrival] = useState<{ readonly document: string; readonly hasError: boolean }>();
  if (report && (arrival?.document !== document || (arrival.hasError && worst !== 'error')))
    setArrival({ document, hasError: worst === 'error' && kept === 'inputs' && !report.stopped });
  const dock = showsCompanion ? 'companion' : arrival?.hasError ? 'problems' : kept;
  const tabs = [
    { id: 'output', label: tabLabel('Output', output ? output.trimEnd().split('\n').length : 0) },
    { id: 'problems', label: tabLabel('Problems', diagnostics.length, '', worst) },
    { id: 'inputs', label: tabLabel('Inputs', inputs.filter((input) => input.assumed).length, ' assumed', 'warning') },
    { id: 'companion', label: 'Companion' },
  ] as const;
  const select = (next: typeof dock): void => {
    setUnfolded(true);
    setArrival({ document, hasError: false });
    setShowsCompanion(next === 'companion');
    if (next !== 'companion') updateWorkspace({ dock: next });
  };
  const hasOptions = useStore(({ workspace: { options } }) =>
    Boolean(
      options.entry ||
      options.arch ||
      options.args?.length ||
      options.defines?.length ||
      Object.keys(options.lets ?? {}).length,
    ),
  );
  const contents = {
    output,
    problems: diagnostics.length,
    inputs: inputs.length || hasOptions || report?.stopped,
    companion: true,
  };
  // Until the user chooses, an empty panel is folded away.
  const isOpen = unfolded ?? Boolean(contents[dock]);
  const Panel = panels[dock];
  return (
    <section className="dock" aria-label="Output, problems and inputs">
      <div className="bar">
        <Tabs label="Panels" tabs={tabs} selected={dock} onSelect={select} />
        <span className="spacer" />
        <IconButton
          icon={isOpen ? 'down' : 'up'}
          label={isOpen ? 'Fold the panel' : 'Unfold the panel'}
          onClick={() => setUnfolded(!isOpen)}
        />
      </div>
      {isOpen && (
        <div className="scroll" role="tabpanel" aria-label={dock} tabIndex={0}>
          <Suspense>
            <Panel />
          </Suspense>
        </div>
      )}
    </section>
  );
}
