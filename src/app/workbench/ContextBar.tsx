import { type ReactElement, useEffect, useState } from 'react';
import type { AnalysedReport } from '../../analysis/access/summary.ts';
import type { Binding, LaunchSummary } from '../../machine/report.ts';
import { WARP } from '../../tensor/hardware.ts';
import { IndexField, Picker } from '../controls/fields.tsx';
import { Icon } from '../controls/Icon.tsx';
import { tellingLaunch } from '../state/launches.ts';
import { firstChoice } from '../../service/choice.ts';
import { setOptions } from '../state/documents.ts';
import { selectThread, threadCount } from '../state/selection.ts';
import { hasMap, show, showLaunch, showMap } from '../state/showing.ts';
import { messageOf, notify, useStore } from '../state/store.ts';
import { EnlargeButton } from '../picture/EnlargeButton.tsx';

// Whose values are shown: the launch, the block and the thread.

function LaunchPicker({
  report,
  shown,
}: {
  readonly report: AnalysedReport;
  readonly shown: number | null;
}): ReactElement {
  const current = useStore((state) => state.current);
  const bindingsOf = (launch: number | null): Binding[] =>
    report.bindings.filter((binding) => binding.launch === launch);
  const choices = [
    ...report.launches.map(({ kernel, line }, i): [number | null, string] => {
      const repeated = report.launches.some((other, j) => j !== i && other.kernel === kernel);
      return [i, repeated ? `${kernel}, line ${line}` : kernel];
    }),
    [null, 'Host'] as const,
  ].filter(([launch]) => bindingsOf(launch).length > 0 || hasMap(report, launch ?? undefined));
  const choose = (launch: number | null): void => {
    const bindings = bindingsOf(launch);
    if (launch !== null && (useStore.getState().map || bindings.length === 0)) return showLaunch(launch);
    const next = bindings.find((binding) => binding.name === current?.name) ?? firstChoice(bindings);
    if (next) show(next);
  };
  return <Picker label="Launch" value={shown} choices={choices} onChange={choose} />;
}

const unknownGridSize = 65_536;

function BlockPicker({ launch: { grid, block } }: { readonly launch: LaunchSummary }): ReactElement | null {
  const axes = [0, 1, 2].filter((axis) => !grid || grid[axis] > 1);
  if (axes.length === 0) return null;
  const set = (axis: number, index: number): void => {
    const next: [number, number, number] = [...block];
    next[axis] = index;
    setOptions({ block: next });
  };
  return (
    <span className="field" title={grid ? `The grid is ${grid.join(' × ')}` : 'The grid’s size is not known'}>
      <span>Block</span>
      {axes.map((axis) => (
        <IndexField
          key={axis}
          label={`Block ${'xyz'[axis]}`}
          value={block[axis]}
          size={grid?.[axis] ?? unknownGridSize}
          onChange={(index) => set(axis, index)}
        />
      ))}
    </span>
  );
}

function ThreadPicker({ threads }: { readonly threads: number }): ReactElement {
  const thread = useStore((state) => state.workspace.selection.thread);
  const place = `warp ${Math.floor(thread / WARP)}, lane ${thread % WARP}`;
  return (
    <span className="field thread-picker">
      <span>Thread</span>
      <IndexField label="Thread" value={thread} size={threads} onChange={(next) => selectThread(next)} />
      <input
        type="range"
        aria-label="Thread slider"
        aria-valuetext={`Thread ${thread}, ${place}`}
        min={0}
        max={threads - 1}
        value={thread}
        onChange={(event) => selectThread(event.target.valueAsNumber)}
      />
      <span className="thread-place">{place}</span>
    </span>
  );
}

function TilingButton({ launch }: { readonly launch?: number }): ReactElement {
  const run = useStore((state) => state.run);
  // A click on a run that is being replaced waits for the next one.
  const [isWanted, setWanted] = useState(false);
  useEffect(() => {
    if (!isWanted || !run) return undefined;
    let isCurrent = true;
    Promise.all([run.lift(launch), import('../gemm/lifting.ts')])
      .then(([lifted, { runTiling }]) => {
        if (!lifted || !isCurrent) return undefined;
        setWanted(false);
        return runTiling(run, lifted);
      })
      .catch((error) => {
        setWanted(false);
        notify({ tone: 'error', text: messageOf(error) });
      });
    return () => void (isCurrent = false);
  }, [isWanted, run, launch]);
  return (
    <button type="button" title="Make a GEMM plan of this kernel, and run it on WebGPU" onClick={() => setWanted(true)}>
      Run this tiling
    </button>
  );
}

export function ContextBar(): ReactElement {
  const report = useStore((state) => state.report);
  const shown = useStore(
    (state) => state.map?.launch ?? state.accessPane?.access.launch ?? state.current?.launch ?? null,
  );
  const threads = useStore(threadCount);
  const launch = report?.launches[shown ?? -1];
  const showsMap = useStore((state) => state.map !== undefined);
  const mapped = report && [shown ?? undefined, tellingLaunch(report)].find((each) => hasMap(report, each));
  const hasLaunches = mapped !== undefined || report?.bindings.some((binding) => binding.launch !== null);
  return (
    <div className="bar context-bar">
      {mapped !== undefined && (
        <button
          type="button"
          aria-pressed={showsMap}
          title="The whole kernel in one picture"
          onClick={() => showMap(mapped)}
        >
          <Icon name="map" />
          Map
        </button>
      )}
      {report && hasLaunches && <LaunchPicker report={report} shown={shown} />}
      {launch && <BlockPicker launch={launch} />}
      {threads > 1 && <ThreadPicker threads={threads} />}
      {!hasLaunches && threads <= 1 && (
        <span className="hint">The picture follows the cursor. Pin a value to compare it with another.</span>
      )}
      <span className="context-actions">
        {showsMap && <TilingButton launch={shown ?? undefined} />}
        <EnlargeButton />
      </span>
    </div>
  );
}
