import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { SweepRow } from '../../analysis/fix/setting.ts';
import { TextField } from '../controls/fields.tsx';
import { useStore } from '../state/store.ts';
import { useSweep } from '../state/trial.ts';
import { Verdict } from './Verdict.tsx';

const tones = { clean: 'clean', conflicts: 'conflict', incomplete: 'unknown', error: 'unknown' } as const;

function Row({ row: { setting, counts, verdict, remark } }: { readonly row: SweepRow }): ReactElement {
  return (
    <tr>
      <th scope="row">
        <code>
          {Object.entries(setting)
            .map(([name, value]) => `${name} = ${value}`)
            .join(', ')}
        </code>
      </th>
      {counts && (
        <>
          <td>
            <code>{counts.kernel}</code>
          </td>
          <td>
            <Verdict tone={tones[verdict]} text={`${counts.wavefronts} / ${counts.ideal}`} />
          </td>
          <td>{counts.conflicts}</td>
          <td>{counts.sharedBytes.toLocaleString('en')}</td>
          <td>{counts.blocks}</td>
        </>
      )}
      <td className="hint" colSpan={counts ? 1 : 6}>
        {remark}
      </td>
    </tr>
  );
}

/** Runs the text with several values of an input, a macro, a constant or a template argument. */
export function Sweep(): ReactElement {
  const first = useStore((state) => state.report?.inputs.find(({ role }) => role === 'template parameter')?.name);
  const [draft, setDraft] = useState('');
  const [axes, setAxes] = useState<readonly string[]>();
  const { value: rows, failure, pending } = useSweep(axes);
  const table = useRef<HTMLTableElement>(null);
  // The dock is low, so the first answer would lie below its edge.
  const hasRows = rows !== undefined;
  useEffect(() => {
    if (hasRows) table.current?.scrollIntoView({ block: 'nearest' });
  }, [axes, hasRows]);
  return (
    <section className="sweep" aria-label="Sweep" aria-busy={pending}>
      <form
        className="field"
        onSubmit={(event) => {
          event.preventDefault();
          setAxes(draft.trim() === '' ? undefined : draft.trim().split(/\s+(?=[\w.:]+\s*=)/));
        }}
      >
        <span>Sweep</span>
        <TextField label="Values to sweep" placeholder={`${first ?? 'BK'}=8,16,32`} value={draft} onChange={setDraft} />
        <button type="submit">{pending ? 'Running…' : 'Compare'}</button>
      </form>
      {failure && (
        <p role="alert" className="hint">
          {failure}
        </p>
      )}
      {rows && (
        <table ref={table}>
          <thead>
            <tr>
              {['Values', 'Kernel', 'Worst wavefronts / ideal', 'Conflicts', 'Shared bytes', 'Blocks per SM'].map(
                (label) => (
                  <th key={label}>{label}</th>
                ),
              )}
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.map((row, i) => (
              <Row key={i} row={row} />
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
