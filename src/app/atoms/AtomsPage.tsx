import { type ReactElement, useMemo } from 'react';
import type { Source } from '../../analysis/atoms/source.ts';
import { warningOf } from '../../atoms/catalogue/mma-element.ts';
import { summaryOf } from '../../atoms/catalogue/record.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';
import { Blank } from '../controls/Blank.tsx';
import { Icon, IconButton } from '../controls/Icon.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { openWorkspace } from '../state/documents.ts';
import { newWorkspace } from '../state/workspace.ts';
import { Arguments } from './Arguments.tsx';
import { Catalogue } from './Catalogue.tsx';
import { Comparison } from './Comparison.tsx';
import { DescriptorView } from './DescriptorView.tsx';
import { Facts, Traits } from './Facts.tsx';
import { Loads } from './Loads.tsx';
import { PairingForms, PairingVerdict } from './Pairing.tsx';
import { ProbeView } from './ProbeView.tsx';
import { SheetView } from './SheetView.tsx';
import { TilingControls } from './TilingControls.tsx';
import { settings } from './settings.ts';
import { type Shown, entryOf, shownOf, viewsOf } from './shown.ts';
import './atoms.css';

function open({ file, text, shown }: Source): void {
  const [first, ...others] = shown.map((name) => ({ value: { name } }));
  openWorkspace({ ...newWorkspace(file, text), shown: first, pins: others }, 'the Atoms page’s source');
}

function Body({ entry, shown }: { readonly entry: Entry; readonly shown: Shown }): ReactElement {
  const { view, sheet, pairs, pinned, refusal, isTiled, tiling } = shown;
  if (view === 'compare') {
    if (pinned && pinned.name !== entry.name) return <Comparison entries={[entry, pinned]} />;
    return (
      <Blank title={pinned ? 'Now choose another atom' : 'Pin an atom to compare others with'} icon="info">
        {pinned ? (
          'Pick one in the catalogue, or change an argument above. It is drawn beside this one.'
        ) : (
          <button type="button" onClick={() => settings.set({ pinned: entry.name })}>
            Pin this atom
          </button>
        )}
      </Blank>
    );
  }
  if (view === 'probe' && entry.kind !== 'smem' && sheet) return <ProbeView op={entry} sheet={sheet} />;
  if (view === 'descriptor' && entry.kind === 'mma') return <DescriptorView op={entry} />;
  const blank = refusal ? (
    <Blank title="This tiling cannot be drawn" icon="warning">
      {refusal}
    </Blank>
  ) : pairs ? (
    <Blank title="There is no copy to draw" icon="info">
      Choose another form, or change the tiling.
    </Blank>
  ) : (
    <Blank title="It has no fixed picture" icon="info">
      What it moves comes from the tensors that it is given. Open it as code to see it on a tile.
    </Blank>
  );
  return (
    <SheetView
      sheet={sheet}
      blank={blank}
      above={
        <>
          {isTiled && entry.kind === 'mma' && <TilingControls op={entry} tiling={tiling} />}
          {pairs && <PairingVerdict pairs={pairs} />}
        </>
      }
      first={
        pairs ? (
          <PairingForms pairs={pairs} />
        ) : (
          entry.kind === 'mma' && entry.ctaGroup && view === 'threads' && <Loads />
        )
      }
      last={!pairs && <Traits entry={entry} />}
    />
  );
}

function AtomView({ entry }: { readonly entry: Entry }): ReactElement {
  const { view, atoms, repeats, operand, contiguous, copy, pinned } = settings.use();
  const shown = useMemo(
    () => shownOf(entry, { view, atoms, repeats, operand, contiguous, copy, pinned }),
    [entry, view, atoms, repeats, operand, contiguous, copy, pinned],
  );
  const warning = entry.kind === 'mma' && warningOf(entry);
  const isPinned = pinned === entry.name;
  return (
    <section className="atom" aria-label="Atom">
      <div className="bar">
        <h2 title={entry.name}>
          <code>{entry.name}</code>
        </h2>
        <IconButton
          icon="pin"
          label="Pin, to compare others with it"
          pressed={isPinned}
          onClick={() => settings.set(isPinned ? { pinned: undefined } : { pinned: entry.name, view: 'compare' })}
        />
        <span className="spacer" />
        <span className="field" role="group" aria-label="Open in the workbench">
          <span>Open in the workbench as</span>
          {(
            [
              ['C++', shown.cpp],
              ['Python', shown.python],
            ] as const
          ).map(([language, source]) => (
            <button key={language} type="button" disabled={!source} onClick={() => source && open(source)}>
              {language}
            </button>
          ))}
        </span>
      </div>
      <div className="atom-head">
        <p>{summaryOf(entry)}</p>
        {shown.view !== 'compare' && <Facts entry={entry} />}
        <Arguments entry={entry} />
      </div>
      {warning && (
        <p className="atom-note" data-tone="bad">
          <Icon name="warning" />
          {warning}
        </p>
      )}
      <div className="bar">
        <Tabs
          label="Views of the atom"
          tabs={viewsOf(entry)}
          selected={shown.view}
          onSelect={(next) => settings.set({ view: next })}
        />
      </div>
      <Body entry={entry} shown={shown} />
    </section>
  );
}

export function AtomsPage(): ReactElement {
  const { atom } = settings.use();
  const entry = useMemo(() => entryOf(atom), [atom]);
  return (
    <main className="atoms">
      <Catalogue shown={entry} />
      {entry ? (
        <AtomView entry={entry} />
      ) : (
        <Blank title="There is no such atom" icon="warning">
          The catalogue has no {atom.slice(0, 200)}. Choose one from the list.
        </Blank>
      )}
    </main>
  );
}
