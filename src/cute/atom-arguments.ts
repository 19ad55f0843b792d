import { CuteError } from '../algebra/error.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { MmaAtom, type MmaSettings } from '../atoms/tiled-mma.ts';
import { isTmaOperation } from '../atoms/tma-operation.ts';
import { requireTmem } from '../atoms/tmem/copy.ts';
import { Tensor } from '../tensor/tensor.ts';
import { truth } from '../machine/conversion.ts';
import type { Call } from './builtin.ts';
import { Unsupported } from '../machine/signals.ts';
import { Unknown, type Value, isOperation } from '../machine/value.ts';
import { armed } from './tma-atoms.ts';

/** `([accumulate], [metadata], [SFA, SFB])`. The `_SCALED` forms take `(accumulate, shift)`. */
function mmaWith(c: Call, mma: MmaAtom): MmaAtom {
  const { op } = mma;
  if (op.sources.b === 'registers') throw new CuteError(`${op.name} takes no arguments besides its operands`);
  if (op.accumulatorShift !== undefined && c.args.length === 2)
    throw new Unsupported('a change of the sign of A is not modelled');
  const [, first] = c.args;
  const holds = first instanceof Tensor ? undefined : truth(c.m, c.value(1));
  const accumulate = holds instanceof Unknown ? NaN : (holds ?? mma.settings.accumulate);
  const scaleFactors = op.scale && c.args.length > 3 ? [2, 1].map((i) => requireTmem(c.tensor(c.args.length - i))) : [];
  const settings: MmaSettings = { accumulate, scaleFactors };
  return new MmaAtom(op.accumulatorShift === undefined ? op : { ...op, accumulatorShift: c.number(2) }).with(settings);
}

/** `atom.with(…)` gives the bare atom, with the arguments of its instruction. */
export function withArguments(c: Call): Value {
  const self = c.value(0);
  if (self instanceof MmaAtom) return mmaWith(c, self);
  const op = isOperation(self) && self.kind === 'copy' ? self : c.instance(0, 'an atom', CopyAtom).op;
  if (isTmaOperation(op)) return self instanceof CopyAtom ? new CopyAtom(armed(c, op), self.type) : armed(c, op);
  if (!op.zeroFill) throw new CuteError(`${op.name} takes no arguments besides its operands`);
  const holds = truth(c.m, c.value(1));
  const predicated = { ...op, predicate: holds instanceof Unknown ? NaN : holds };
  return self instanceof CopyAtom ? new CopyAtom(predicated, self.type) : predicated;
}
