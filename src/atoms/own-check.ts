import type { Layout } from '../algebra/layout.ts';
import { WARP } from '../tensor/hardware.ts';
import type { CopyOperation, MmaOperation } from './catalogue/operation.ts';
import { tableOf } from './warp-mma.ts';

// Holds the layouts of a program's own atom against those of the instruction that it wraps. They need not be equal: an
// atom may number rows, columns and K as it likes, as long as its operands agree with each other.

/** For each register of the instruction's operand, which of the atom's registers is passed there. */
export type RegisterOrder = readonly number[];

/** The atom's index for each (thread, value) of the instruction. */
function reordered(layout: Layout, order: RegisterOrder): number[] {
  const table = tableOf(layout);
  const each = table.length / order.length;
  return order.flatMap((register) => [...table.subarray(register * each, (register + 1) * each)]);
}

/** What is wrong, as a phrase. `real` is one instruction of a whole warp. */
export function mmaMisfit(
  own: MmaOperation,
  real: MmaOperation,
  orders: Readonly<Record<'a' | 'b' | 'c', RegisterOrder>>,
): string | undefined {
  if (own.shape.join() !== real.shape.join()) return `its Shape_MNK is ${own.shape.join('×')}`;
  const renamed = new Map<string, { index: number; where: string }>();
  const taken = new Map<string, number>();
  for (const [side, axes] of [
    ['c', 'MN'],
    ['a', 'MK'],
    ['b', 'NK'],
  ] as const) {
    const [given, wanted, name] = [
      reordered(own[side], orders[side]),
      tableOf(real[side]),
      `${side.toUpperCase()}Layout`,
    ];
    if (given.length !== wanted.length)
      return `${name} has ${given.length} values, and the instruction takes ${wanted.length}`;
    const rows = real.shape[side === 'b' ? 1 : 0];
    for (const [i, place] of wanted.entries()) {
      for (const [mode, axis] of [...axes].entries()) {
        const [index, hardware] = [given[i], place].map((at) => (mode === 0 ? at % rows : Math.floor(at / rows)));
        const where = `value ${Math.floor(i / WARP)} of thread ${i % WARP} in ${name}`;
        const earlier = renamed.get(`${axis}${hardware}`) ?? { index, where };
        if (earlier.index !== index)
          return `${earlier.where} and ${where} share their ${axis} in the hardware, and have ${earlier.index} and ${index}`;
        if ((taken.get(`${axis}${index}`) ?? hardware) !== hardware)
          return `${where} has ${axis} = ${index}, and so has a value of another ${axis} in the hardware`;
        renamed.set(`${axis}${hardware}`, earlier);
        taken.set(`${axis}${index}`, hardware);
      }
    }
  }
  return undefined;
}

/** The same for an ldmatrix or stmatrix: each bit of a register must be the bit of the row that the hardware moves there. */
export function copyMisfit(own: CopyOperation, real: CopyOperation, order: RegisterOrder): string | undefined {
  const [rows, held] = real.instruction === 'ldmatrix' ? (['src', 'dst'] as const) : (['dst', 'src'] as const);
  const [given, wanted, ownRows] = [reordered(own[held], order), tableOf(real[held]), tableOf(own[rows])];
  if (given.length !== wanted.length || ownRows.length !== tableOf(real[rows]).length)
    return 'its layouts have another number of bits';
  // Lanes whose addresses are ignored repeat earlier ones, so the first counts.
  const givers = new Map([...tableOf(real[rows])].map((bit, i) => [bit, i] as const).reverse());
  const wrong = wanted.findIndex((bit, i) => given[i] !== ownRows[givers.get(bit) ?? -1]);
  if (wrong < 0) return undefined;
  const giver = givers.get(wanted[wrong]) ?? 0;
  return `bit ${Math.floor(wrong / WARP)} of thread ${wrong % WARP}'s registers is bit ${Math.floor(giver / WARP)} of thread ${giver % WARP}'s row in the hardware, and its layouts say otherwise`;
}
