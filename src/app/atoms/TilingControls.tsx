import type { ReactElement } from 'react';
import { valueOf } from '../../algebra/int.ts';
import { size } from '../../algebra/measure.ts';
import { type Tiling, tileExtents } from '../../analysis/atoms/tiling.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { COUNTS, settings } from './settings.ts';

const TEAMS: Readonly<Record<number, string>> = { 1: 'Threads', 8: 'Quad pairs', 32: 'Warps', 128: 'Warpgroups' };

function Triple({
  label,
  values,
  onChange,
}: {
  readonly label: string;
  readonly values: readonly number[];
  readonly onChange: (values: number[]) => void;
}): ReactElement {
  return (
    <span className="field triple" role="group" aria-label={label}>
      <span>{label}</span>
      {values.map((value, mode) => (
        <label key={mode}>
          <span>{'MNK'[mode]}</span>
          <select
            aria-label={`${label} along ${'MNK'[mode]}`}
            value={value}
            onChange={({ target }) => onChange(values.with(mode, Number(target.value)))}
          >
            {COUNTS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
        </label>
      ))}
    </span>
  );
}

export function TilingControls({ op, tiling }: { readonly op: MmaOperation; readonly tiling: Tiling }): ReactElement {
  const team = valueOf(size(op.thrId));
  const threads = tiling.atoms.reduce((product, count) => product * count, team);
  return (
    <div className="atom-controls" role="group" aria-label="Tiling">
      <Triple label={TEAMS[team]} values={tiling.atoms} onChange={(atoms) => settings.set({ atoms })} />
      <Triple label="Repeats" values={tiling.repeats} onChange={(repeats) => settings.set({ repeats })} />
      <span className="hint" data-tile>
        {tileExtents(op, tiling).join('×')} on {threads === 1 ? 'one thread' : `${threads} threads`}
      </span>
    </div>
  );
}
