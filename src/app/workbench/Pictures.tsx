import { type ReactElement, Suspense, lazy } from 'react';
import { Icon } from '../controls/Icon.tsx';
import { setOptions } from '../state/documents.ts';
import { lineLabel } from '../state/files.ts';
import { goTo } from '../state/showing.ts';
import { isOnWorkbench, useStore } from '../state/store.ts';
import { useIsWaiting } from '../state/waiting.ts';
import { ContextBar } from './ContextBar.tsx';
import { PaneView } from './PaneView.tsx';
import { PinComparison } from './PinComparison.tsx';

const AccessPaneView = lazy(async () => ({ default: (await import('./AccessPaneView.tsx')).AccessPaneView }));

const MapView = lazy(async () => ({ default: (await import('./MapView.tsx')).MapView }));

function Stopped(): ReactElement | null {
  const report = useStore((state) => state.report);
  if (!report?.stopped) return null;
  const { reason, ...place } = report.stopped;
  const others = report.entries.filter((entry) => entry.id !== report.entry);
  const launchers = others.filter((entry) => entry.kind === 'launcher' || entry.kind === 'kernel');
  const offered = (launchers.length > 0 ? launchers : others).toSorted(
    (a, b) => Number(a.kind === 'kernel') - Number(b.kind === 'kernel'),
  );
  return (
    <div className="stopped" role="status" aria-label="Stopped before a launch">
      <Icon name="warning" />
      <div>
        <p>
          <strong>No kernel was launched.</strong> The run stopped at{' '}
          <button type="button" className="link" onClick={() => goTo(place)}>
            {lineLabel(place)}
          </button>
          : {reason}
        </p>
        {offered.length > 0 && (
          <p className="entries">
            Start from
            {offered.map((entry) => (
              <button
                key={entry.id}
                type="button"
                title={`${entry.kind}, ${lineLabel(entry)}`}
                onClick={() => setOptions({ entry: entry.id })}
              >
                <code>{entry.name}</code>
                {offered.some((other) => other !== entry && other.name === entry.name) && (
                  <small>{lineLabel(entry)}</small>
                )}
              </button>
            ))}
            {report.takesArgs && 'or give main other arguments under Inputs.'}
          </p>
        )}
      </div>
    </div>
  );
}

function Blank(): ReactElement {
  const failure = useStore((state) => state.failure);
  const running = useStore((state) => state.running);
  const error = useStore((state) => state.report?.diagnostics.find((diagnostic) => diagnostic.severity === 'error'));
  const hasValues = useStore((state) => Boolean(state.report?.bindings.length));
  if (running || hasValues) return <div className="blank" />;
  if (failure !== undefined) {
    return (
      <div className="blank" role="alert">
        <h3>This text could not be run</h3>
        <p>{failure}</p>
        <p>Your text is unchanged.</p>
        <button type="button" onClick={() => setOptions({})}>
          Run again
        </button>
      </div>
    );
  }
  return (
    <div className="blank">
      <h3>No values yet</h3>
      {error ? (
        <p>
          Line {error.line}: {error.message}
        </p>
      ) : (
        <p>
          Paste a CuTe file, a kernel or a few lines, or type a layout such as <code>(4,8):(1,4)</code>.
        </p>
      )}
    </div>
  );
}

export function Pictures(): ReactElement {
  const panes = useStore((state) => state.panes);
  // The Banks page needs the worker that a search for fixes would take.
  const accessPane = useStore((state) => (isOnWorkbench(state) ? state.accessPane : undefined));
  const running = useStore((state) => state.running);
  const map = useStore((state) => state.map);
  const isWaiting = useIsWaiting();
  return (
    <section className="pictures" aria-label="Pictures" aria-busy={running}>
      <ContextBar />
      <Stopped />
      <div className={isWaiting ? 'panes outdated' : 'panes'}>
        <Suspense>{accessPane && <AccessPaneView pane={accessPane} />}</Suspense>
        <Suspense>{map && map.nodes.length > 0 && <MapView map={map} />}</Suspense>
        {map?.nodes.length === 0 && (
          <div className="blank">
            <h3>This launch has no map</h3>
            <p>{map.notes.join(' ') || 'It moves no data that is known.'} Its values and accesses are in the lists.</p>
          </div>
        )}
        {panes.map((pane, i) => (
          <PaneView key={i} pane={pane} />
        ))}
        {!accessPane && !map && panes.length === 0 && <Blank />}
      </div>
      <PinComparison />
    </section>
  );
}
