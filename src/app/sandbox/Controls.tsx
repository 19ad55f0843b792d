import type { ReactElement } from 'react';
import { IndexField, Picker } from '../controls/fields.tsx';
import { FindSwizzle } from './FindSwizzle.tsx';
import { elementBytes, extents, laneCounts, limits, type Setup, vectorSizes } from './setup.ts';

interface ControlsProps {
  readonly setup: Setup;
  readonly onChange: (change: Partial<Setup>) => void;
}

const accesses: [Setup['access'], string][] = [
  ['rows', 'Rows'],
  ['columns', 'Columns'],
  ['vectors', 'Vectors'],
  ['ldmatrix', 'ldmatrix'],
  ['copy', 'Tiled copy'],
];

const sliders = [
  ['bits', 'B', 'bits are XORed'],
  ['base', 'M', 'low bits are left alone'],
  ['shift', 'S', 'places of shift'],
] as const;

function numbers<T extends number>(values: readonly T[], suffix = ''): [T, string][] {
  return values.map((value) => [value, `${value}${suffix}`]);
}

export function Controls({ setup, onChange }: ControlsProps): ReactElement {
  const types = Object.keys(elementBytes) as Setup['type'][];
  return (
    <div className="setup">
      <h3>Tile</h3>
      <div>
        <Picker
          label="Element"
          value={setup.type}
          choices={types.map((type) => [type, type])}
          onChange={(type) => onChange({ type })}
        />
        <Picker label="Rows" value={setup.rows} choices={numbers(extents)} onChange={(rows) => onChange({ rows })} />
        <Picker
          label="Columns"
          value={setup.columns}
          choices={numbers(extents)}
          onChange={(columns) => onChange({ columns })}
        />
      </div>
      <h3>Layout</h3>
      <div>
        <Picker<Setup['order']>
          label="Order"
          value={setup.order}
          choices={[
            ['row', 'Row-major'],
            ['column', 'Column-major'],
          ]}
          onChange={(order) => onChange({ order })}
        />
        <span className="field">
          <span>Padding</span>
          <IndexField
            label="Padding"
            value={setup.padding}
            size={limits.padding + 1}
            onChange={(padding) => onChange({ padding })}
          />
          <span>elements</span>
        </span>
      </div>
      <h3>Access</h3>
      <div>
        <Picker label="By" value={setup.access} choices={accesses} onChange={(access) => onChange({ access })} />
        {(setup.access === 'vectors' || setup.access === 'copy') && (
          <Picker
            label="Vector"
            value={setup.vector}
            choices={numbers(vectorSizes, ' bytes')}
            onChange={(vector) => onChange({ vector })}
          />
        )}
        {setup.access === 'copy' && (
          <Picker
            label={`Lanes a ${setup.order}`}
            value={setup.lanes}
            choices={numbers(laneCounts)}
            onChange={(lanes) => onChange({ lanes })}
          />
        )}
      </div>
      <h3>Swizzle</h3>
      <div className="sliders">
        {sliders.map(([field, letter, meaning]) => (
          <label key={field}>
            <code>{letter}</code>
            <input
              type="range"
              aria-label={letter}
              min={0}
              max={limits[field]}
              value={setup[field]}
              onChange={(event) => onChange({ [field]: event.target.valueAsNumber })}
            />
            <code>{setup[field]}</code>
            <span className="hint">{meaning}</span>
          </label>
        ))}
        <FindSwizzle setup={setup} onChange={onChange} />
      </div>
    </div>
  );
}
