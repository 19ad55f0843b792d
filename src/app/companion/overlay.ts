import { evaluator } from '../../algebra/evaluator.ts';
import { type Region, type Sheet, regionOf } from '../../analysis/atoms/sheet.ts';
import { HolderList } from '../../analysis/pictures/holders.ts';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Operation } from '../../atoms/catalogue/operation.ts';
import type { ProbedAtom } from '../../protocol/replies.ts';

/** The sheet's picture with the GPU's holders in place of the catalogue's, and the cells in which the two differ. */
export function overlay(
  sheet: Sheet,
  op: Operation,
  { operands }: ProbedAtom,
): { picture: Picture; differing: Region[] } {
  const inRegisters = sheet.parts.filter(({ packing }) => packing);
  const laneOf = evaluator(op.thrId);
  const differing: Region[] = [];
  const grids = sheet.parts.map((part) => {
    const { grid, packing } = part;
    const operand = operands[inRegisters.indexOf(part)];
    if (!operand || !packing) return grid;
    // CuTe indexes B as N×K, and it is drawn as K×N.
    const placeOf = (index: number): [number, number] => {
      const [first, second] = [index % operand.rows, Math.floor(index / operand.rows)];
      return operand.name === 'B' ? [second, first] : [first, second];
    };
    const holders = new HolderList(grid.offsets.length);
    for (const [slot, index] of operand.found.entries()) {
      const [[row, column], value] = [placeOf(index), slot % operand.values];
      const register = Math.floor((value * packing.valueBits) / 32);
      if (index >= 0)
        holders.add(
          row * grid.columns.count + column,
          laneOf(Math.floor(slot / operand.values)),
          value,
          register,
          false,
        );
      if (index !== operand.expected[slot]) differing.push(regionOf(grid, ...placeOf(operand.expected[slot])));
    }
    return { ...grid, label: `${grid.label.split(' ')[0]} on the GPU`, holders: holders.finish() };
  });
  return { picture: { ...sheet.picture, grids }, differing };
}
