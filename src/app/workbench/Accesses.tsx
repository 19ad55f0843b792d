import { groups } from 'd3';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { Verdict } from '../banks/Verdict.tsx';
import { moveFocus } from '../controls/focus.ts';
import { scrollToCurrent } from '../controls/scrolling.ts';
import { toneOf, verdictText } from '../../service/accesses.ts';
import { placeLabel } from '../state/files.ts';
import { showAccess } from '../state/showing.ts';
import { useStore } from '../state/store.ts';
import { groupTitle } from './Values.tsx';

export function Accesses(): ReactElement {
  const report = useStore((state) => state.report);
  const shownId = useStore((state) => state.accessPane?.access.id);
  const [onlyFindings, setOnlyFindings] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    scrollToCurrent(list.current);
  }, [shownId]);
  const rows = (report?.accesses ?? []).filter((access) => !onlyFindings || toneOf(access) !== 'clean');
  const tabStop = rows.find(({ id }) => id === shownId) ?? rows[0];
  return (
    <>
      <div className="list-tools">
        <label className="field">
          <input type="checkbox" checked={onlyFindings} onChange={(event) => setOnlyFindings(event.target.checked)} />
          <span>Hide the ideal ones</span>
        </label>
      </div>
      <div
        className="scroll"
        ref={list}
        onKeyDown={(event) => moveFocus(event, '.value', ['ArrowUp', 'ArrowDown'])?.click()}
      >
        {report &&
          groups(rows, (access) => groupTitle(report, { ...access, scope: '' })).map(([title, accesses]) => (
            <div key={title} role="group" aria-label={title}>
              <h3>{title}</h3>
              <ul>
                {accesses.map((access) => (
                  <li key={access.id} className="drawable">
                    <button
                      type="button"
                      className="value access"
                      data-tone={toneOf(access)}
                      aria-current={access.id === shownId}
                      tabIndex={access === tabStop ? 0 : -1}
                      title={verdictText(access)}
                      onClick={() => showAccess(access)}
                    >
                      <code className="value-name">
                        {access.op} {access.buffer}
                      </code>{' '}
                      <span className="value-kind">
                        {access.space}, {access.bytes} B
                      </span>{' '}
                      <Verdict tone={toneOf(access)} text={verdictText(access)} />{' '}
                      <span className="value-line">{placeLabel(access)}</span>
                    </button>
                  </li>
                ))}
              </ul>
            </div>
          ))}
        {report && rows.length === 0 && (
          <p className="hint">
            {report.accesses.length > 0
              ? 'Every access costs its ideal.'
              : 'No kernel in this run touches shared or global memory.'}
          </p>
        )}
      </div>
    </>
  );
}
