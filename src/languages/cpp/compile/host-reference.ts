import { forget } from '../../../machine/memory.ts';
import { reachable } from '../../../machine/merge.ts';
import { Cell, NOTHING, type Result, Unknown, isRef } from '../../../machine/value.ts';
import { scalarType } from '../../../numerics/scalar-type.ts';
import { Buffer } from '../../../tensor/buffer.ts';
import { Cause } from '../../../tensor/cause.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { isLibraryFile } from '../types/context.ts';
import type { Context } from './context.ts';

// CUTLASS's functions that fill, multiply and compare tensors on the host launch nothing, and their loops nest six deep.

const MOST_BITS = 8 * 4096;
/** What `execute` takes for an element that is filled or compared, or for a product of a GEMM. */
const STEPS_PER_ELEMENT = 40;

/** A GEMM has three tensors or more, whose sizes are M·K, N·K and M·N. */
function elementsOf(buffers: readonly Buffer[]): number {
  const sizes = buffers.flatMap(({ bits, elementBits = 16 }) =>
    bits > MOST_BITS && bits < Infinity ? bits / elementBits : [],
  );
  const [a = 0, b, c] = sizes;
  return c === undefined ? a : Math.sqrt(a * b * c);
}

/** What stands for such a call on a large tensor in `inspect`. Undefined if the call has to be run. */
export function skippedReference(cx: Context, decl: FunctionDecl, args: readonly Result[]): Result | undefined {
  const { m } = cx;
  const { span, returns, name } = decl;
  if (m.launch || m.mode !== 'inspect' || returns?.kind !== 'fundamental') return undefined;
  if (!isLibraryFile(cx, span.file) || !/\breference[\\/]host[\\/]/.test(span.file)) return undefined;
  const values = args.map((arg) => (arg instanceof Cell ? (arg.memory ?? arg.value) : isRef(arg) ? NOTHING : arg));
  const buffers = [...reachable(values)].filter((target) => target instanceof Buffer);
  if (!buffers.some(({ bits }) => bits > MOST_BITS)) return undefined;
  const cause = new Cause('data', `\`${name}\` is run on tensors of this size only by run and execute`);
  if (m.unevaluated === 0) {
    m.unspent += STEPS_PER_ELEMENT * elementsOf(buffers);
    for (const buffer of buffers) if (buffer.space !== 'register') forget(m, buffer, cause);
  }
  return returns.name === 'void' ? NOTHING : new Unknown(cause, scalarType(returns.name));
}
