import type { ReactElement } from 'react';
import { count } from '../../algebra/format.ts';
import type { AccessSummary } from '../../analysis/access/summary.ts';
import { BankView, Notes } from '../banks/BankView.tsx';
import { Fixes } from '../banks/Fixes.tsx';
import { Steps } from '../banks/Steps.tsx';
import { Verdict } from '../banks/Verdict.tsx';
import { ThreadsView } from './ThreadsView.tsx';
import { Blank } from '../controls/Blank.tsx';
import { IconButton } from '../controls/Icon.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { toneOf, verdictText } from '../../service/accesses.ts';
import { lineAt, lineLabel } from '../state/files.ts';
import { stepAccess } from '../state/selection.ts';
import { changeAccessView, goTo } from '../state/showing.ts';
import { type AccessPane, updateWorkspace, useStore } from '../state/store.ts';

const sectorBytes = 32;

const tabs = [
  { id: 'banks', label: 'Banks' },
  { id: 'threads', label: 'Threads' },
  { id: 'fix', label: 'Fix' },
] as const;

function WarpCount({ access }: { readonly access: AccessSummary }): ReactElement {
  const [unit, advice] =
    access.space === 'constant'
      ? ['Constant memory serves one address at a time.', 'A table that lanes index belongs in shared memory.']
      : [
          `A sector is ${sectorBytes} bytes.`,
          'To touch fewer, give neighbouring lanes neighbouring, aligned addresses.',
        ];
  return (
    <p className="sectors">
      <Verdict tone={toneOf(access)} text={verdictText(access)} /> {unit}
      {toneOf(access) === 'wasteful' && ` ${advice}`}
    </p>
  );
}

/** For an access with no count. */
function Undrawn({ access, failure }: { readonly access: AccessSummary; readonly failure?: string }): ReactElement {
  const title =
    failure !== undefined ? 'The picture could not be made' : access.unknown ? 'Unknown' : 'Nothing to count';
  return (
    <>
      <Blank title={title}>{failure ?? access.unknown ?? 'No lane gives an address for this instruction.'}</Blank>
      <Notes access={access} />
    </>
  );
}

export function AccessPaneView({ pane: { access, picture, failure } }: { readonly pane: AccessPane }): ReactElement {
  const view = useStore((state) => state.workspace.access);
  const source = useStore(({ run }) => run && lineAt(run, access).trim());
  const hasPictures = useStore((state) => state.report?.bindings.some(({ drawable }) => drawable));
  const conflicts = toneOf(access) === 'conflict';
  const offered = conflicts ? tabs : tabs.slice(0, 2);
  const hasNoBanks = (access.sectors ?? access.addresses) !== undefined;
  const tab = hasNoBanks ? 'threads' : ((picture && offered.find(({ id }) => id === view?.tab)?.id) ?? 'banks');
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
            tabs={offered}
            selected={tab}
            onSelect={(next) => changeAccessView({ tab: next })}
          />
        )}
        {hasNoBanks && <WarpCount access={access} />}
        {picture && tab !== 'threads' && <Steps picture={picture} step={view ?? {}} onStep={stepAccess} />}
        {picture && conflicts && tab === 'banks' && (
          <button type="button" className="primary" onClick={() => changeAccessView({ tab: 'fix' })}>
            Find a fix
          </button>
        )}
      </div>
      {tab === 'threads' && <ThreadsView key={access.id} access={access.id} />}
      {tab === 'fix' && <Fixes access={access} picture={picture} />}
      {tab === 'banks' &&
        (picture ? <BankView access={access} picture={picture} /> : <Undrawn access={access} failure={failure} />)}
    </article>
  );
}
