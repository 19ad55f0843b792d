import { type ReactElement, useLayoutEffect, useMemo, useState } from 'react';
import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import { BankView } from '../banks/BankView.tsx';
import { Steps } from '../banks/Steps.tsx';
import { Blank } from '../controls/Blank.tsx';
import { accessKey } from '../state/keys.ts';
import { openWorkspace } from '../state/documents.ts';
import { keepCoordinate } from '../state/selection.ts';
import { useStore } from '../state/store.ts';
import { useTrial } from '../state/trial.ts';
import type { Step } from '../state/workspace.ts';
import { AddressBits } from './AddressBits.tsx';
import { Controls } from './Controls.tsx';
import { banksState, defaultSetup, type Setup } from './setup.ts';
import { objection, setupWorkspace } from './source.ts';

const options = {};

/** Any access before it only fills the tile. */
function chosenAccess({ accesses }: AnalysedReport): AccessSummary | undefined {
  return accesses.findLast(({ space }) => space === 'shared');
}

export function BanksPage(): ReactElement {
  const setup = banksState.use();
  const [step, setStep] = useState<Step>({});
  const refusal = objection(setup);
  const workspace = setupWorkspace(setup);
  const { text } = workspace;
  const request = useMemo(() => (text ? { text, options, choose: chosenAccess, ...step } : undefined), [text, step]);
  const { value, failure, pending } = useTrial(request);
  // The bits are labelled by the setup that the picture is of, which lags behind a moving slider.
  const [drawn, setDrawn] = useState(setup);
  if (value?.text === text && drawn !== setup) setDrawn(setup);

  const error = value?.report.diagnostics.find(({ severity }) => severity === 'error');
  const trouble = refusal ?? failure ?? error?.message;
  const { access, picture } = trouble === undefined ? (value ?? {}) : {};
  useLayoutEffect(() => picture && keepCoordinate(picture.tile), [picture]);
  const change = (fields: Partial<Setup>): void => {
    banksState.set(fields);
    useStore.setState({ hover: undefined });
    if (!['bits', 'base', 'shift', 'padding'].some((field) => field in fields)) setStep({});
  };
  const open = (): void => {
    const shown = value && access && { key: accessKey(value.report, access) };
    openWorkspace({ ...workspace, access: shown }, 'the Banks page’s source');
  };
  return (
    <main className="sandbox">
      <section aria-label="Setup">
        <div className="bar">
          <h2>One warp, one tile of shared memory</h2>
          <span className="spacer" />
          <button type="button" className="quiet" onClick={() => change(defaultSetup)}>
            Reset
          </button>
        </div>
        <Controls setup={setup} onChange={change} />
        <div className="bar">
          <h2>Source</h2>
          <span className="spacer" />
          <button type="button" disabled={!text} onClick={open}>
            Open in the workbench
          </button>
        </div>
        <div className="scroll" tabIndex={0} role="group" aria-label="Generated source">
          {text ? <pre className="output">{text}</pre> : <p className="hint">This combination has no source.</p>}
        </div>
      </section>
      <section className="pane" aria-label="Banks" aria-busy={pending}>
        <div className="bar">
          <h2>Address bits and banks</h2>
          <span className="spacer" />
          {picture && <Steps picture={picture} step={step} onStep={setStep} />}
        </div>
        {trouble !== undefined && (
          <Blank title="This combination does not work" icon="warning">
            {trouble}
          </Blank>
        )}
        {access && picture && (
          <>
            {picture.lanes.length > 0 && <AddressBits setup={drawn} picture={picture} />}
            <BankView access={access} picture={picture} />
          </>
        )}
      </section>
    </main>
  );
}
