import { groups, range } from 'd3';
import { type ReactElement, useMemo, useState } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import type { AccessSummary, Cost } from '../../analysis/access/summary.ts';
import { type Candidate, type FixGroup, occupancyNote } from '../../analysis/fix/fix.ts';
import { costTone } from '../../service/accesses.ts';
import { isOther, lineLabel, textOf } from '../state/files.ts';
import { applyFix, hunks } from '../state/fixing.ts';
import { useStore } from '../state/store.ts';
import { useFixes } from '../state/trial.ts';
import { Comparison } from './Comparison.tsx';
import { Verdict } from './Verdict.tsx';

/** With more accesses than this, each kind of instruction gets one column. */
const mostColumns = 3;

interface Column {
  readonly label: string;
  /** Indices into `FixGroup.accesses`. */
  readonly members: readonly number[];
}

function columnsOf(group: FixGroup, all: readonly AccessSummary[]): Column[] {
  const accesses = group.accesses.map((id) => all[id]);
  return groups(range(accesses.length), (i) => (accesses.length > mostColumns ? accesses[i].op : i)).map(
    ([, members]) => {
      const first = accesses[members[0]];
      return {
        label: members.length > 1 ? `${first.op}, worst of ${members.length}` : `${first.op}, ${lineLabel(first)}`,
        members,
      };
    },
  );
}

function Costs({
  columns,
  costs,
}: {
  readonly columns: readonly Column[];
  readonly costs: readonly Cost[];
}): ReactElement[] {
  return columns.map(({ members }) => {
    const [cost] = members.map((i) => costs[i]).sort((a, b) => b.wavefronts - b.ideal - (a.wavefronts - a.ideal));
    return (
      <td key={members[0]}>
        <Verdict tone={costTone(cost)} text={`${cost.wavefronts} / ${cost.ideal}`} />
      </td>
    );
  });
}

function Change({ candidate }: { readonly candidate: Candidate }): ReactElement {
  const { description, edits, layout, whyNoEdit, confirmation } = candidate;
  const file = edits?.[0].span.file;
  const text = useStore(({ run }) => (run ? textOf(run, file) : ''));
  const isElsewhere = useStore(({ workspace }) => isOther(workspace, file));
  const changes = useMemo(() => edits && hunks(text, edits), [text, edits]);
  return (
    <div className="change">
      <div className="change-head">
        <p>
          {description}
          {candidate.occupancy && <strong> {occupancyNote(candidate)}</strong>}
          {isElsewhere && ` The edit is in ${file}.`}
        </p>
        {edits && (
          <button type="button" className="primary" onClick={() => applyFix(candidate)}>
            Apply
          </button>
        )}
      </div>
      <pre className="diff" tabIndex={0} aria-label={edits ? 'The edit' : 'The layout'}>
        {changes?.map(({ line, before, after }) => [
          ...before.map((each, i) => <del key={`${line}-${i}`} data-line={line + i}>{`− ${each.trim()}`}</del>),
          ...after.map((each, i) => <ins key={`${line}+${i}`}>{`+ ${each.trim()}`}</ins>),
        ]) ?? <span>{layout}</span>}
      </pre>
      {confirmation && <p className="hint">{confirmation}</p>}
      {!edits && (
        <p>
          <strong>No safe edit:</strong> {whyNoEdit}
        </p>
      )}
    </div>
  );
}

interface FixesProps {
  readonly access: AccessSummary;
  readonly picture?: BankPicture;
}

/** The ways to fix the layout that this access goes through, best first. */
export function Fixes({ access, picture }: FixesProps): ReactElement {
  const text = useStore((state) => state.reportedText) ?? '';
  const accesses = useStore((state) => state.report?.accesses) ?? [];
  const { value, failure, pending } = useFixes();
  const [choice, setChoice] = useState<{ readonly group: FixGroup; readonly index: number }>();
  const group = pending ? undefined : value?.find((each) => each.accesses.includes(access.id));
  if (!group || group.candidates.length === 0) {
    const none = group?.notes.join(' ') ?? 'No layout or declaration in the text was found to decide these addresses.';
    return (
      <div className="blank" aria-busy={pending}>
        <h3>{pending ? 'Searching…' : 'No fix was found'}</h3>
        {!pending && <p>{failure ?? none}</p>}
      </div>
    );
  }
  const chosen = group.candidates[choice?.group === group ? choice.index : 0];
  const columns = columnsOf(group, accesses);
  return (
    <div className="fixes">
      <table className="candidates" aria-label="Candidates">
        <thead>
          <tr>
            <th>Wavefronts / ideal, for {group.buffers.join(', ')}</th>
            {columns.map(({ label, members }) => (
              <th key={members[0]}>{label}</th>
            ))}
            <th>Extra bytes</th>
          </tr>
        </thead>
        <tbody>
          <tr className="as-written">
            <th scope="row">As written</th>
            <Costs columns={columns} costs={group.before} />
            <td />
          </tr>
          {group.candidates.map((candidate, index) => (
            <tr key={index} aria-current={candidate === chosen} onClick={() => setChoice({ group, index })}>
              <th scope="row">
                <label title={candidate.title}>
                  <input
                    type="radio"
                    name="candidate"
                    checked={candidate === chosen}
                    onChange={() => setChoice({ group, index })}
                  />
                  <span>{candidate.title}</span>
                  {!candidate.edits && <small className="count">no edit</small>}
                  {candidate.occupancy && <small className="count warning">fewer blocks</small>}
                </label>
              </th>
              <Costs columns={columns} costs={candidate.after} />
              <td>{Number.isFinite(candidate.extraBytes) ? candidate.extraBytes : 'unknown'}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {group.notes.length > 0 && <p className="hint">{group.notes.join(' ')}</p>}
      <Change candidate={chosen} />
      {picture && picture.lanes.length > 0 && <Comparison before={picture} text={text} edits={chosen.edits} />}
    </div>
  );
}
