import type { ReactElement } from 'react';
import type { AnalysedReport } from '../../analysis/access/summary.ts';
import { distinctGaps, missingBarrierIn, verdictLine } from '../../analysis/coverage/verdict.ts';
import type { CoverageGap } from '../../machine/report.ts';
import { Verdict } from '../banks/Verdict.tsx';
import { moveFocus } from '../controls/focus.ts';
import { placeLabel } from '../state/files.ts';
import { GAP_WORDS, TONES } from '../../service/accesses.ts';
import { type LaunchVerdict, launchVerdicts } from '../state/launches.ts';
import { goTo, showLaunch } from '../state/showing.ts';
import { useStore } from '../state/store.ts';

export function hasKernels(report: AnalysedReport | undefined): report is AnalysedReport {
  return (
    !!report &&
    (report.kernels.length > 0 || report.launches.length > 0 || report.gaps.some(({ kind }) => kind === 'kernel'))
  );
}

/** The verdict on the whole text. It leads to the list that explains it. */
export function VerdictBar({ report }: { readonly report: AnalysedReport }): ReactElement {
  const text = verdictLine(report);
  return (
    <button type="button" className="verdict-bar" title={text} onClick={() => useStore.setState({ list: 'kernels' })}>
      {report.isPending ? (
        <span className="hint">Checking the other {report.isPartial ? 'kernels' : 'blocks and rounds'}…</span>
      ) : (
        <Verdict
          tone={TONES[report.verdict === 'clean' && missingBarrierIn(report) ? 'incomplete' : report.verdict]}
          text={text}
        />
      )}
    </button>
  );
}

function LaunchRow({
  row,
  isCurrent,
  isTabStop,
}: {
  readonly row: LaunchVerdict;
  readonly isCurrent: boolean;
  readonly isTabStop: boolean;
}): ReactElement {
  const { index, launch, verdict, text } = row;
  const name = launch.instance ?? launch.kernel;
  const threads = launch.blockDim.filter((extent, axis) => axis === 0 || extent > 1).join('×');
  return (
    <li className="drawable">
      <button
        type="button"
        className="value kernel"
        aria-current={isCurrent}
        tabIndex={isTabStop ? 0 : -1}
        title={`${name}: ${text}`}
        onClick={() => showLaunch(index)}
      >
        <code className="value-name">{name}</code> <span className="value-kind">{threads} threads</span>{' '}
        <Verdict tone={TONES[verdict]} text={text} /> <span className="value-line">{placeLabel(launch)}</span>
      </button>
    </li>
  );
}

function GapRow({ gap, isTabStop }: { readonly gap: CoverageGap; readonly isTabStop: boolean }): ReactElement {
  return (
    <li>
      <button type="button" className="value gap" tabIndex={isTabStop ? 0 : -1} onClick={() => goTo(gap)}>
        <Verdict tone="unknown" text={GAP_WORDS[gap.kind]} /> <span>{gap.reason}</span>{' '}
        <span className="value-line">{placeLabel(gap)}</span>
      </button>
    </li>
  );
}

export function Kernels(): ReactElement {
  const report = useStore((state) => state.report);
  const current = useStore((state) => (state.accessPane?.access ?? state.map ?? state.current)?.launch);
  const rows = report ? launchVerdicts(report) : [];
  const gaps = distinctGaps(report?.gaps ?? []);
  return (
    <div className="scroll" onKeyDown={(event) => moveFocus(event, '.value', ['ArrowUp', 'ArrowDown'])}>
      {rows.length > 0 && (
        <div role="group" aria-label="Launches">
          <h3>Launches</h3>
          <ul>
            {rows.map((row) => (
              <LaunchRow
                key={row.index}
                row={row}
                isCurrent={row.index === current}
                isTabStop={row.index === (current ?? 0)}
              />
            ))}
          </ul>
        </div>
      )}
      {gaps.length > 0 && (
        <div role="group" aria-label="Not covered">
          <h3>Not covered</h3>
          <ul>
            {gaps.map((gap, i) => (
              <GapRow key={i} gap={gap} isTabStop={i === 0 && rows.length === 0} />
            ))}
          </ul>
        </div>
      )}
      {rows.length + gaps.length === 0 && <p className="hint">This text has no kernel.</p>}
    </div>
  );
}
