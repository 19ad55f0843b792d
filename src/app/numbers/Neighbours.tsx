import type { ReactElement } from 'react';
import { neighbours } from '../../numerics/anatomy.ts';
import type { DataType } from '../../numerics/data-type.ts';
import { numberText } from '../../numerics/number-text.ts';
import { flipTo } from './pattern.ts';

interface NeighboursProps {
  readonly format: DataType;
  readonly value: number;
  /** What the format makes of it. */
  readonly held: number;
}

/** The value on a line between the format's two nearest. */
export function Neighbours({ format, value, held }: NeighboursProps): ReactElement {
  const { below, above } = neighbours(format.type, value);
  if (Number.isNaN(value)) return <p className="hint">NaN has no neighbours.</p>;
  const share = below === undefined ? 0 : above === undefined ? 1 : (value - below) / (above - below);
  const end = (label: string, neighbour: number | undefined): ReactElement => (
    <div>
      <span className="hint">
        {label}
        {neighbour === held && ', rounded to'}
      </span>
      {neighbour === undefined ? (
        <code>none</code>
      ) : (
        <button type="button" className="link" onClick={() => flipTo(format, format.type.encode(neighbour))}>
          <code>{numberText(neighbour)}</code>
        </button>
      )}
    </div>
  );
  const isBetween = below !== undefined && above !== undefined;
  return (
    <div className="number-line">
      <div className="number-track" role="img" aria-label={`${Math.round(100 * share)}% of the way up`}>
        <span style={{ left: `${100 * share}%` }} />
      </div>
      {end('Below', below)}
      <p className="hint">
        {held === value ? 'Held exactly' : isBetween ? `${(above - below).toPrecision(3)} apart` : 'Out of range'}
      </p>
      {end('Above', above)}
    </div>
  );
}
