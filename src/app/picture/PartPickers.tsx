import type { ReactElement } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import { IndexField, Stepper } from '../controls/fields.tsx';
import type { View } from '../state/workspace.ts';

interface PartPickersProps {
  readonly picture: Picture;
  readonly onChange: (change: Pick<View, 'page' | 'origin'>) => void;
}

/** The modes after the first two, and the window onto a grid too large to draw whole. */
export function PartPickers({ picture: { pages, grids }, onChange }: PartPickersProps): ReactElement {
  const cut = grids.find(({ rows, columns }) => rows.count < rows.size || columns.count < columns.size);
  const setPage = (mode: number, index: number): void =>
    onChange({ page: pages.map((page, i) => (i === mode ? index : page.index)) });
  return (
    <>
      {pages.map(({ label, size, index, names }, mode) =>
        names ? (
          <Stepper key={mode} label={label} value={index} labels={names} onChange={(next) => setPage(mode, next)} />
        ) : (
          size > 1 && (
            <span className="field" key={mode}>
              <span>{label}</span>
              <IndexField label={label} value={index} size={size} onChange={(next) => setPage(mode, next)} />
              <span>of {size}</span>
            </span>
          )
        ),
      )}
      {cut && (
        <span
          className="field"
          title={`${cut.rows.count} × ${cut.columns.count} cells of ${cut.rows.size} × ${cut.columns.size} are drawn`}
        >
          <span>Window from</span>
          <IndexField
            label="First row"
            value={cut.rows.start}
            size={cut.rows.size}
            onChange={(row) => onChange({ origin: [row, cut.columns.start] })}
          />
          <IndexField
            label="First column"
            value={cut.columns.start}
            size={cut.columns.size}
            onChange={(column) => onChange({ origin: [cut.rows.start, column] })}
          />
        </span>
      )}
    </>
  );
}
