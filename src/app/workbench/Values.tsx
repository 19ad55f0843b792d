import { groups } from 'd3';
import { memo, type ReactElement, useDeferredValue, useEffect, useMemo, useRef, useState } from 'react';
import { offCards } from '../../analysis/configuration/collective.ts';
import type { Binding, Report } from '../../machine/report.ts';
import { moveFocus } from '../controls/focus.ts';
import { scrollToCurrent } from '../controls/scrolling.ts';
import { IconButton } from '../controls/Icon.tsx';
import { lineLabel, placeLabel } from '../state/files.ts';
import { show, togglePin } from '../state/showing.ts';
import { useStore } from '../state/store.ts';
import { CollectiveCard } from './CollectiveCard.tsx';

const maxRows = 1000;

export function groupTitle(
  report: Report,
  { launch, callers, scope }: Pick<Binding, 'launch' | 'callers' | 'scope'>,
): string {
  const launched = launch === null ? undefined : report.launches[launch];
  const place = scope || callers.at(-1)?.name || (launched ? '' : 'Top level');
  const call = callers.at(-1);
  const from = call?.line ? `, from ${lineLabel(call)}` : '';
  if (!launched) return place + from;
  const title = `${launched.instance ?? launched.kernel}, launch ${(launch ?? 0) + 1}`;
  if (place === launched.kernel || place === '') return title;
  return `${title} › ${place}${from}`;
}

interface RowProps {
  readonly id: number;
  readonly name: string;
  readonly kind: Binding['kind'];
  readonly text: string;
  readonly line: string;
  readonly drawable: boolean;
  readonly current: boolean;
  readonly pinned: boolean;
  /** The list is one stop for the Tab key; the arrows move within it. */
  readonly tabStop: boolean;
}

function withBinding(id: number, action: (binding: Binding) => void): void {
  const binding = useStore.getState().report?.bindings[id];
  if (binding) action(binding);
}

const Row = memo(function Row({
  id,
  name,
  kind,
  text,
  line,
  drawable,
  current,
  pinned,
  tabStop,
}: RowProps): ReactElement {
  const tabIndex = tabStop ? 0 : -1;
  return (
    <li className={drawable ? 'drawable' : undefined} data-kind={kind}>
      <button
        type="button"
        className="value"
        data-name={name}
        aria-current={current}
        tabIndex={tabIndex}
        title={text}
        onClick={() => withBinding(id, show)}
      >
        <code className="value-name">{name}</code> <span className="value-kind">{kind.replace('_', ' ')}</span>{' '}
        <code className="value-text">{text}</code> <span className="value-line">{line}</span>
      </button>
      {drawable && (
        <IconButton
          icon="pin"
          label={`Pin ${name}`}
          pressed={pinned}
          tabIndex={tabIndex}
          onClick={() => withBinding(id, togglePin)}
        />
      )}
    </li>
  );
});

export function Values(): ReactElement {
  // The picture is drawn first.
  const report = useDeferredValue(useStore((state) => state.report));
  const currentId = useStore((state) => state.current?.id);
  const panes = useStore((state) => state.panes);
  const [filter, setFilter] = useState('');
  const [onlyDrawable, setOnlyDrawable] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  const hasCards = filter === '' && !onlyDrawable;
  const matches = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return (!report ? [] : hasCards ? offCards(report) : report.bindings).filter(({ name, kind, scope, drawable }) => {
      const haystack = `${name} ${kind.replace('_', ' ')} ${scope}`.toLowerCase();
      return (drawable || !onlyDrawable) && words.every((word) => haystack.includes(word));
    });
  }, [report, filter, onlyDrawable, hasCards]);
  const count = matches.length;
  useEffect(() => {
    scrollToCurrent(list.current);
  }, [currentId, filter, onlyDrawable, count]);

  // Beside a map, the list starts at that kernel's values, not at the host's.
  const mapped = useStore((state) => state.map?.launch);
  useEffect(() => {
    const first = list.current?.querySelector<HTMLElement>(`[data-launch="${mapped}"]`);
    if (first && list.current)
      list.current.scrollTop += first.getBoundingClientRect().top - list.current.getBoundingClientRect().top;
  }, [mapped]);

  const rows = matches.filter((binding, i) => i < maxRows || binding.id === currentId);
  const tabStop = rows.find((binding) => binding.id === currentId) ?? rows[0];
  const isPinned = (id: number): boolean => panes.some((pane) => pane.pin !== undefined && pane.binding?.id === id);
  return (
    <>
      <div className="list-tools">
        <label className="field">
          <input type="checkbox" checked={onlyDrawable} onChange={(event) => setOnlyDrawable(event.target.checked)} />
          <span>With pictures</span>
        </label>
        <input
          type="search"
          aria-label="Filter values"
          placeholder="Filter"
          spellCheck={false}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      </div>
      <div
        className="scroll"
        ref={list}
        onKeyDown={(event) => moveFocus(event, '.value', ['ArrowUp', 'ArrowDown'])?.click()}
      >
        {hasCards &&
          report?.collectives
            ?.toReversed()
            .map((collective) => (
              <CollectiveCard key={collective.parts[0]?.binding} {...{ report, collective, currentId }} />
            ))}
        {report &&
          groups(rows, (binding) => groupTitle(report, binding)).map(([title, bindings]) => (
            <div key={title} role="group" aria-label={title} data-launch={bindings[0].launch}>
              <h3>{title}</h3>
              <ul>
                {bindings.map(({ id, name, kind, text, file, line, drawable }) => (
                  <Row
                    key={id}
                    {...{ id, name, kind, text, drawable }}
                    line={placeLabel({ file, line })}
                    current={id === currentId}
                    pinned={isPinned(id)}
                    tabStop={id === tabStop.id}
                  />
                ))}
              </ul>
            </div>
          ))}
        {matches.length > rows.length && (
          <p className="hint">{matches.length - rows.length} more. Filter to find them.</p>
        )}
        {matches.length === 0 && Boolean(report?.bindings.length) && <p className="hint">No value matches.</p>}
      </div>
    </>
  );
}
