import type { ReactElement } from 'react';
import { DATA_TYPES, type DataType, FRAMEWORKS } from '../../numerics/data-type.ts';
import { Headings } from '../controls/Headings.tsx';

const COLUMNS: readonly (readonly [heading: string, cell: (row: DataType) => string | number | undefined])[] = [
  ['Bits', ({ type }) => type.bits],
  ['CuTe DSL', ({ dsl }) => dsl],
  ['cutlass.DataType', ({ library }) => library],
  ...FRAMEWORKS.map((name) => [name, ({ frameworks }: DataType) => frameworks[name].join(', ')] as const),
];

export function TypeNames(): ReactElement {
  return (
    <div className="scroll" tabIndex={0} role="group" aria-label="Type names">
      <table className="number-table number-names" aria-label="Each type's names">
        <Headings columns={['C++', ...COLUMNS.map(([heading]) => heading)]} />
        <tbody>
          {DATA_TYPES.map((row) => (
            <tr key={row.cpp}>
              <th scope="row">{row.cpp}</th>
              {COLUMNS.map(([heading, cell]) => (
                <td key={heading}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
