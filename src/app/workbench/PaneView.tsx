import { type ReactElement, Suspense, lazy } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Binding } from '../../lang/runtime/report.ts';
import { IndexField, Picker, Stepper } from '../controls/fields.tsx';
import { IconButton } from '../controls/Icon.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { keyOf } from '../state/choice.ts';
import { changeView, stepsTab, togglePin, unpin } from '../state/showing.ts';
import { type Pane, useStore } from '../state/store.ts';
import { Drawing } from './Drawing.tsx';
import { Readout } from './Readout.tsx';

const StepsPane = lazy(async () => ({ default: (await import('../explain/StepsPane.tsx')).StepsPane }));

function tabsOf({ binding, picture }: Pane): Picture['tabs'] {
  const own = picture?.tabs.length ? picture.tabs : [{ id: '', label: 'Value' }];
  const isOfCute = binding && (binding.drawable || ['integer', 'tuple', 'unknown'].includes(binding.kind));
  return isOfCute ? [...own, { id: stepsTab, label: 'Steps' }] : own;
}

function callLabel({ callers }: Binding): string {
  return callers.map(({ name, line }) => `${name}:${line}`).join(' › ') || 'top level';
}

/** The same declaration may be reached along several call paths, and in several rounds of a loop. */
function InstancePickers({ pane, binding }: { readonly pane: Pane; readonly binding: Binding }): ReactElement {
  const report = useStore((state) => state.report);
  const calls = (report?.bindings ?? []).filter((other) =>
    (['name', 'line', 'column', 'launch'] as const).every((field) => other[field] === binding[field]),
  );
  return (
    <>
      {report && calls.length > 1 && (
        <Picker
          label="Call"
          value={binding.id}
          choices={calls.map((call) => [call.id, callLabel(call)])}
          onChange={(id) => changeView(pane, { value: keyOf(report, report.bindings[id]), round: undefined })}
        />
      )}
      {binding.drawable && binding.rounds.length > 1 && (
        <Picker
          label="Round"
          value={pane.view.round ?? 0}
          choices={binding.rounds.map((label, i) => [i, label])}
          onChange={(round) => changeView(pane, { round })}
        />
      )}
    </>
  );
}

/** The modes after the first two, and the window onto a grid too large to draw whole. */
function PartPickers({
  pane,
  picture: { pages, grids },
}: {
  readonly pane: Pane;
  readonly picture: Picture;
}): ReactElement {
  const cut = grids.find(({ rows, columns }) => rows.count < rows.size || columns.count < columns.size);
  const setPage = (mode: number, index: number): void =>
    changeView(pane, { page: pages.map((page, i) => (i === mode ? index : page.index)) });
  return (
    <>
      {pages.map(({ label, size, index, names }, mode) =>
        names ? (
          <Stepper key={mode} label={label} value={index} labels={names} onChange={(next) => setPage(mode, next)} />
        ) : (
          size > 1 && (
            <span className="field" key={mode}>
              <span>{label}</span>
              <IndexField label={label} value={index} size={size} onChange={(next) => setPage(mode, next)} />
              <span>of {size}</span>
            </span>
          )
        ),
      )}
      {cut && (
        <span
          className="field"
          title={`${cut.rows.count} × ${cut.columns.count} cells of ${cut.rows.size} × ${cut.columns.size} are drawn`}
        >
          <span>Window from</span>
          <IndexField
            label="First row"
            value={cut.rows.start}
            size={cut.rows.size}
            onChange={(row) => changeView(pane, { origin: [row, cut.columns.start] })}
          />
          <IndexField
            label="First column"
            value={cut.columns.start}
            size={cut.columns.size}
            onChange={(column) => changeView(pane, { origin: [cut.rows.start, column] })}
          />
        </span>
      )}
    </>
  );
}

function Undrawn({ pane }: { readonly pane: Pane }): ReactElement {
  const { binding, picture, failure } = pane;
  const explain = (heading: string, lines: readonly string[], action?: ReactElement): ReactElement => (
    <div className="blank">
      <h3>{heading}</h3>
      {lines.map((line, i) => (
        <p key={i}>{line}</p>
      ))}
      {action}
    </div>
  );
  if (!binding) return explain('Not in this run', ['The pinned value comes back when the text declares it again.']);
  if (failure !== undefined) return explain('The picture could not be made', [failure]);
  if (binding.kind === 'unknown' && /^line \d+: /.test(binding.text)) {
    const open = (): void => changeView(pane, { tab: stepsTab });
    return explain(
      'Unknown',
      [binding.text],
      <button type="button" onClick={open}>
        Show the step that failed
      </button>,
    );
  }
  if (binding.kind === 'unknown') return explain('Unknown', [binding.text]);
  if (picture) return explain('Nothing to draw', picture.notes);
  return (
    <div className="blank">
      <pre>{binding.layout ?? binding.text}</pre>
      <p>This value has no picture.</p>
    </div>
  );
}

export function PaneView({ pane }: { readonly pane: Pane }): ReactElement {
  const { pin, view, binding, picture } = pane;
  const name = binding?.name ?? view.value.name;
  const tabs = tabsOf(pane);
  const showsSteps = view.tab === stepsTab && tabs.some(({ id }) => id === stepsTab);
  const toggle = (): void => (pin === undefined ? binding && togglePin(binding) : unpin(pin));
  return (
    <article className="pane" aria-label={`Picture of ${name}`}>
      <header>
        <h2 title={picture?.title}>{picture?.title ?? name}</h2>
        <code title={picture?.subtitle}>{picture?.subtitle}</code>
        <IconButton
          icon="pin"
          label={pin === undefined ? 'Pin to compare' : 'Unpin'}
          pressed={pin !== undefined}
          onClick={toggle}
        />
      </header>
      <div className="pane-controls">
        {tabs.length > 1 && (
          <Tabs
            label="Kind of picture"
            tabs={tabs}
            selected={showsSteps ? stepsTab : (picture?.tab ?? '')}
            onSelect={(tab) => changeView(pane, { tab, page: undefined, origin: undefined })}
          />
        )}
        {binding && <InstancePickers pane={pane} binding={binding} />}
        {picture && !showsSteps && <PartPickers pane={pane} picture={picture} />}
      </div>
      {binding && showsSteps ? (
        <Suspense>
          <StepsPane binding={binding.id} round={view.round} />
        </Suspense>
      ) : picture && picture.grids.length > 0 ? (
        <>
          <Drawing
            picture={picture}
            wanted={view.colouring}
            onColouring={(colouring) => changeView(pane, { colouring })}
          />
          <Readout picture={picture} />
        </>
      ) : (
        <Undrawn pane={pane} />
      )}
    </article>
  );
}
