import { type ReactElement, Suspense, lazy } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Binding } from '../../machine/report.ts';
import { Picker } from '../controls/fields.tsx';
import { IconButton } from '../controls/Icon.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { keyOf } from '../state/keys.ts';
import { changeView, stepsTab, togglePin, unpin } from '../state/showing.ts';
import { type Pane, useStore } from '../state/store.ts';
import { Drawing } from '../picture/Drawing.tsx';
import { PartPickers } from '../picture/PartPickers.tsx';
import { Readout } from '../picture/Readout.tsx';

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
        {picture && !showsSteps && <PartPickers picture={picture} onChange={(change) => changeView(pane, change)} />}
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
            onOutside={(origin) => changeView(pane, { origin })}
          />
          <Readout picture={picture} />
        </>
      ) : (
        <Undrawn pane={pane} />
      )}
    </article>
  );
}
