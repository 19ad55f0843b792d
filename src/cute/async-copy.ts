import { runAsyncCopy } from '../machine/instructions/async-copy.ts';
import { operate } from '../machine/operators.ts';
import { UnknownOperand } from '../machine/signals.ts';
import { NOTHING, Unknown, type Value } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';

function pipelineCopy(c: Call): Value {
  const [target, source, bytes] = [c.value(0), c.value(1), c.number(2)];
  if (target instanceof Unknown) c.m.gap(target.cause);
  if (Number.isNaN(bytes)) {
    const reason = 'the size of this copy is not known';
    c.m.gap(reason, c.pointer(0));
    throw new UnknownOperand(reason);
  }
  runAsyncCopy(c.m, {
    to: c.pointer(0),
    from: source instanceof Unknown ? source : c.pointer(1),
    bytes,
    read: c.args.length > 3 ? operate(c.m, '-', c.value(2), c.value(3)) : bytes,
    bypassesCache: bytes === 16,
  });
  return NOTHING;
}

export const asyncCopyDefinitions: readonly Definition[] = [
  fn(
    '__pipeline_memcpy_async(to, from, bytes, [zeros])',
    'One cp.async of 4, 8 or 16 bytes from global to shared memory.',
    pipelineCopy,
    (args) => args[0],
  ),
];
