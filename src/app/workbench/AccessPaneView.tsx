import type { ReactElement } from 'react';
import { count } from '../../algebra/format.ts';
import type { AccessSummary } from '../../analysis/access/summary.ts';
import { BankView, Notes } from '../banks/BankView.tsx';
import { Fixes } from '../banks/Fixes.tsx';
import { Steps } from '../banks/Steps.tsx';
import { Verdict } from '../banks/Verdict.tsx';
import { IconButton } from '../controls/Icon.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { toneOf, verdictText } from '../state/accesses.ts';
import { lineAt, lineLabel } from '../state/files.ts';
import { stepAccess } from '../state/selection.ts';
import { changeAccessView, goTo } from '../state/showing.ts';
import { type AccessPane, updateWorkspace, useStore } from '../state/store.ts';

const sectorBytes = 32;

const tabs = [
  { id: 'banks', label: 'Banks' },
  { id: 'fix', label: 'Fix' },
] as const;

/** For global memory, and for an access with no verdict. */
function Undrawn({ access, failure }: { readonly access: AccessSummary; readonly failure?: string }): ReactElement {
  const { sectors, idealSectors, unknown } = access;
  return (
    <>
      <div className="blank">
        {sectors === undefined ? (
          <>
            <h3>{failure === undefined ? 'Unknown' : 'The picture could not be made'}</h3>
            <p>{failure ?? unknown}</p>
          </>
        ) : (
          <>
            <h3>
              <Verdict tone={toneOf(access)} text={verdictText(access)} />
            </h3>
            <p>
              Global memory moves in sectors of {sectorBytes} bytes. This access’s worst instruction touches {sectors},
              and its bytes would fit in {idealSectors}.
              {toneOf(access) === 'wasteful' &&
                ' To touch fewer, give neighbouring lanes neighbouring, aligned addresses.'}
            </p>
          </>
        )}
      </div>
      <Notes access={access} />
    </>
  );
}

export function AccessPaneView({ pane: { access, picture, failure } }: { readonly pane: AccessPane }): ReactElement {
  const view = useStore((state) => state.workspace.access);
  const source = useStore(({ run }) => run && lineAt(run, access).trim());
  const hasPictures = useStore((state) => state.report?.bindings.some(({ drawable }) => drawable));
  const conflicts = toneOf(access) === 'conflict';
  const tab = conflicts ? (view?.tab ?? 'banks') : 'banks';
  const title = `${access.op} ${access.buffer}`;
  return (
    <article className="pane access-pane" aria-label={`Access ${title}`}>
      <header>
        <h2 title={`${count(access.bytes, 'byte')} a lane, in ${access.space} memory`}>{title}</h2>
        <button type="button" className="link" onClick={() => goTo(access)}>
          {lineLabel(access)}
        </button>
        <code title={source}>{source}</code>
        {hasPictures && (
          <IconButton
            icon="close"
            label="Back to the values"
            onClick={() => (
              useStore.setState({ cursor: undefined, list: 'values' }),
              updateWorkspace({ access: undefined })
            )}
          />
        )}
      </header>
      <div className="pane-controls">
        {picture && (
          <Tabs
            label="Kind of picture"
            tabs={conflicts ? tabs : tabs.slice(0, 1)}
            selected={tab}
            onSelect={(next) => changeAccessView({ tab: next })}
          />
        )}
        {picture && <Steps picture={picture} step={view ?? {}} onStep={stepAccess} />}
        {picture && conflicts && tab === 'banks' && (
          <button type="button" className="primary" onClick={() => changeAccessView({ tab: 'fix' })}>
            Find a fix
          </button>
        )}
      </div>
      {tab === 'fix' && <Fixes access={access} picture={picture} />}
      {tab === 'banks' &&
        (picture ? <BankView access={access} picture={picture} /> : <Undrawn access={access} failure={failure} />)}
    </article>
  );
}
