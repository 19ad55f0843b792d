import type { ReactElement } from 'react';
import type { ExecutionReport } from '../../analysis/execution/result.ts';
import type { Dim3, LaunchSummary } from '../../machine/report.ts';
import { IndexField } from '../controls/fields.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { useStore } from '../state/store.ts';
import { changeExecution } from './settings.ts';

// The controls that say which part of a launch is shown.

const moments = [
  { id: 'end', label: 'After the launch' },
  { id: 'line', label: 'At a line' },
  { id: 'timeline', label: 'Timeline' },
] as const;

type Moment = (typeof moments)[number]['id'];

/** A launch that hangs has no end to show, so it opens on its timeline. */
export function useMoment(report: ExecutionReport | undefined): Moment {
  const { timeline, line } = useStore((state) => state.workspace.execution) ?? {};
  const hangs = report?.faults.some(({ kind }) => kind === 'deadlock');
  return timeline || (hangs && line === undefined && timeline === undefined)
    ? 'timeline'
    : line === undefined
      ? 'end'
      : 'line';
}

/** The first place worth stopping at: the cursor, a fault, or the kernel's last statement. */
function firstLine({ faults }: ExecutionReport): number {
  return useStore.getState().cursor?.line ?? faults.at(0)?.parties[0].span.line ?? Number.MAX_SAFE_INTEGER;
}

export function Moments({ report }: { readonly report: ExecutionReport }): ReactElement {
  const hangs = report.faults.some(({ kind }) => kind === 'deadlock');
  const choose = (id: Moment): void =>
    changeExecution({
      timeline: id === 'timeline' || (hangs ? false : undefined),
      line: id === 'line' ? firstLine(report) : undefined,
      name: undefined,
    });
  return <Tabs label="Moment" tabs={moments} selected={useMoment(report)} onSelect={choose} />;
}

export function BlockFields({
  launch,
  block,
}: {
  readonly launch: LaunchSummary;
  readonly block: Dim3;
}): ReactElement | null {
  const axes = [0, 1, 2].filter((axis) => (launch.grid?.[axis] ?? 1) > 1);
  const setBlock = (axis: number, index: number): void =>
    changeExecution({
      block: [axis === 0 ? index : block[0], axis === 1 ? index : block[1], axis === 2 ? index : block[2]],
    });
  if (axes.length === 0) return null;
  return (
    <span className="field">
      <span>Block</span>
      {axes.map((axis) => (
        <IndexField
          key={axis}
          label={`Block ${'xyz'[axis]}`}
          value={block[axis]}
          size={launch.grid?.[axis] ?? 1}
          onChange={(index) => setBlock(axis, index)}
        />
      ))}
    </span>
  );
}
