import type { ReactElement } from 'react';
import type { ExecutionReport } from '../../analysis/execution/result.ts';
import { computedText, faultsText, findingText, mismatchText, verdictText } from '../../analysis/execution/wording.ts';
import type { Fault } from '../../machine/fault.ts';
import { Icon } from '../controls/Icon.tsx';
import { Tabs, tabLabel } from '../controls/Tabs.tsx';
import { useStore } from '../state/store.ts';
import { LineLink } from './LineLink.tsx';
import { Operands } from './Operands.tsx';
import { runAgain, useFinding, usePanel, useSession } from './session.ts';
import { changeExecution, hold } from './settings.ts';

function Sign({ name }: { readonly name: 'error' | 'warning' | 'info' | 'check' }): ReactElement {
  return (
    <span role="img" aria-label={name === 'check' ? 'right' : name}>
      <Icon name={name} />
    </span>
  );
}

const mostParties = 4;

function FaultRow({ fault, index }: { readonly fault: Fault; readonly index: number }): ReactElement {
  const { kind, severity, message, parties, launch } = fault;
  const showOnTimeline = (): void => {
    const isShown = launch === useSession.getState().report?.launch;
    usePanel.setState({ fault: index });
    changeExecution({ timeline: true, line: undefined, block: [...parties[0].block], ...(!isShown && { launch }) });
  };
  return (
    <li>
      <Sign name={severity} />
      <div>
        <p>{message}</p>
        <p className="execute-parties">
          {parties.slice(0, mostParties).map(({ thread, span, callers }, i) => (
            <span key={i}>
              {kind === 'deadlock' ? 'From thread' : 'Thread'} {thread}: <LineLink span={span} callers={callers} />
            </span>
          ))}
          {(kind === 'race' || kind === 'deadlock' || kind === 'fence') && (
            <button type="button" className="link" onClick={showOnTimeline}>
              Show on the timeline
            </button>
          )}
        </p>
      </div>
    </li>
  );
}

function Result({ report }: { readonly report: ExecutionReport }): ReactElement {
  const { comparison, held, faults, unchecked, diagnostics, notes, operands } = report;
  const finding = useFinding(report);
  const turned = operands.filter(({ order, ownOrder, isOrderGiven }) => isOrderGiven && order !== ownOrder && ownOrder);
  const hasChanged =
    held && comparison?.wrong !== 0 && !faults.some(({ kind }) => kind === 'deadlock') && turned.length === 0;
  const follow = (): void => {
    if (held) hold(useStore.getState().workspace.options, held.kernel);
    changeExecution({ orders: {} });
    runAgain();
  };
  return (
    <ul className="execute-findings">
      {faults.map((fault, i) => (
        <FaultRow key={i} fault={fault} index={i} />
      ))}
      {diagnostics.map((found, i) => (
        <li key={i}>
          <Sign name={found.severity} />
          <p>
            {found.message.replace(/\.$/, '')} (<LineLink span={found} callers={[]} />)
          </p>
        </li>
      ))}
      {comparison && (
        <li>
          <Sign name={comparison.wrong > 0 ? 'error' : 'check'} />
          <p>
            {finding ? (
              `It ${findingText(finding, comparison)}.`
            ) : (
              <>
                <code>{comparison.formula}</code>: {verdictText(comparison)}.
              </>
            )}
            {comparison.first.length > 0 && ` The first: ${mismatchText(comparison.output, comparison.first[0])}.`}
          </p>
        </li>
      )}
      {unchecked.length > 0 && (
        <li>
          <Sign name="warning" />
          <p>{faultsText(report)}</p>
        </li>
      )}
      {faults.length + unchecked.length === 0 && (
        <li>
          <Sign name="check" />
          <p>No race, deadlock, missing fence, uninitialised read of shared memory or bad address was found.</p>
        </li>
      )}
      {hasChanged && held.reference && (
        <li>
          <Sign name="info" />
          <p>
            The reference is what this kernel computed before it was edited
            {comparison && `: ${computedText(held, comparison)}`}.{' '}
            <button type="button" className="link" onClick={follow}>
              Follow the kernel
            </button>
          </p>
        </li>
      )}
      {turned.map(({ name, tensor, order, ownOrder }) => (
        <li key={name}>
          <Sign name="warning" />
          <p>
            <code>{tensor}</code> is {ownOrder}, and the reference takes the data of <code>{name}</code> to be {order}.{' '}
            <button type="button" className="link" onClick={follow}>
              Follow the kernel
            </button>
          </p>
        </li>
      ))}
      {notes.map((note) => (
        <li key={note}>
          <Sign name="info" />
          <p>{note}</p>
        </li>
      ))}
    </ul>
  );
}

function Output({ report: { output } }: { readonly report: ExecutionReport }): ReactElement {
  return output ? <pre className="output">{output}</pre> : <p className="hint">The program printed nothing.</p>;
}

export function Findings(): ReactElement {
  const { report, operands = [] } = useSession();
  const { panel } = usePanel();
  const { faults = [], output = '' } = report ?? {};
  const tabs = [
    { id: 'result', label: tabLabel('Findings', faults.length, faults.length > 1 ? ' faults' : ' fault', 'error') },
    { id: 'operands', label: tabLabel('Data', operands.length) },
    { id: 'printed', label: tabLabel('Printed', output ? output.trimEnd().split('\n').length : 0) },
  ] as const;
  const Panel = panel === 'result' ? Result : Output;
  return (
    <section className="values" aria-label="Findings, data and what was printed">
      <div className="bar">
        <Tabs
          label="About the execution"
          tabs={tabs}
          selected={panel}
          onSelect={(id) => usePanel.setState({ panel: id })}
        />
      </div>
      <div className="scroll" role="tabpanel" aria-label={panel} tabIndex={0}>
        {panel === 'operands' ? <Operands /> : report && <Panel report={report} />}
      </div>
    </section>
  );
}
