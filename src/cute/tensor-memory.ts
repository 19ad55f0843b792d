import { CuteError } from '../algebra/error.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { copyDescriptors, makeTmemCopy, requireTmem } from '../atoms/tmem/copy.ts';
import type { CopyOperation } from '../atoms/catalogue/operation.ts';
import { convert } from '../machine/conversion.ts';
import { allocateTensorMemory, freeTensorMemory, tmemStart } from '../machine/instructions/tensor-memory.ts';
import { UnknownOperand } from '../machine/signals.ts';
import { asValue, typeOf } from '../machine/type.ts';
import { NOTHING, Unknown, type Value, isOperation } from '../machine/value.ts';
import type { Call } from './builtin.ts';
import { describedOn } from './host-descriptors.ts';

export function tmemPointer(c: Call): Value {
  return convert(c.m, c.args[0] ?? 0, typeOf(tmemStart(c.m, c.type(0))));
}

const isCopy = (value: Value): value is CopyOperation => isOperation(value) && value.kind === 'copy';

export function tmemCopy(c: Call): Value {
  const [first, tensor] = [c.value(0), c.tensor(1)];
  const atom =
    first instanceof CopyAtom ? first : new CopyAtom(c.expect(0, 'a copy operation', isCopy), requireTmem(tensor).type);
  return makeTmemCopy(atom, tensor);
}

export function sourceDescriptors(c: Call): Value {
  const op = asValue(c.templateArgs.at(0) ?? c.type(0));
  if (op instanceof Unknown) throw new UnknownOperand(op.cause);
  if (!isCopy(op)) throw new CuteError('it needs an SM100_UTCCP_… operation between < and >');
  return describedOn(c.m, copyDescriptors(op, c.tensor(0)));
}

export function allocateColumns(c: Call): Value {
  allocateTensorMemory(c.m, c.number(0), c.pointer(1));
  return NOTHING;
}

export function freeColumns(c: Call): Value {
  freeTensorMemory(c.m, c.number(0), c.number(1));
  return NOTHING;
}
