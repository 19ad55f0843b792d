import { isUnsetPointer } from '../../../machine/heap.ts';
import { reachable } from '../../../machine/merge.ts';
import { PointerType, isScalarType } from '../../../machine/type.ts';
import { perOwner } from '../../../machine/block.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { Buffer } from '../../../tensor/buffer.ts';
import { Cause } from '../../../tensor/cause.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import type { Match } from '../types/overload.ts';
import { UserRecord } from '../types/record.ts';
import { trial } from '../types/template.ts';
import { evaluateType, isDeduced } from '../types/type-expression.ts';
import type { Context } from './context.ts';
import { deviceVariables } from './device-variables.ts';

/**
 * A kernel's arguments, where the host code that made them could not be followed. A pointer that the host passes can only
 * be one to global memory, and a number or a struct becomes an input.
 */
export function completeArguments(cx: Context, { decl, scope }: Match, args: readonly Value[]): Value[] {
  return args.map((arg, i) => {
    const param = decl.params.at(i);
    // A null pointer that unknown code may have set has an unknown part, unlike one that nothing has set.
    const isLost =
      arg instanceof Unknown ||
      (arg instanceof Pointer && isUnsetPointer(arg) && (cx.inputs.assuming || !!arg.unknownPart));
    if (!isLost || !param?.name || param.pack || isDeduced(cx, param.type, scope)) return arg;
    const type = trial(cx, () => evaluateType(cx, param.type, scope));
    if (type instanceof PointerType) {
      const pointer = cx.m.heap.allocate({ space: 'global', type: type.to, count: NaN });
      pointer.buffer.name = param.name;
      return pointer;
    }
    const isInput = isScalarType(type) ? type.category !== 'float' : type instanceof UserRecord;
    return type && isInput ? cx.inputs.ofType(param.name, 'parameter', type, scope) : arg;
  });
}

/** Whatever has left a buffer unknown on the host, a kernel finds data in it. */
export function takeAsData(cx: Context, args: readonly Value[]): void {
  for (const buffer of [...reachable(args), ...deviceVariables(cx)])
    if (buffer instanceof Buffer && buffer.space === 'global') buffer.cause = new Cause('data', buffer.cause.text);
}

/** Tables of offsets and sizes are small. Larger buffers hold data, on which no address depends. */
const MOST_BITS = 8 * 4096;

function digest(buffers: readonly Buffer[]): number {
  let hash = 0;
  for (const buffer of buffers) {
    const { words = [], known = [] } = (buffer.bits <= MOST_BITS && buffer.contents()) || {};
    for (let i = 0; i < words.length; i++) if (known[i] !== 0) hash = (Math.imul(hash, 31) + words[i] + i + 1) | 0;
  }
  return hash;
}

const contentsSeen = perOwner((_cx: Context) => new Map<string, Set<string>>());

/**
 * The key of a launch, with what is known to be in the small buffers that it is given and in the `__constant__` and
 * `__device__` variables. A launch that knows less of its buffers than an earlier one is a repeat of it.
 */
export function withContents(cx: Context, key: string, args: readonly Value[]): string {
  const given = digest([...reachable(args)].filter((target) => target instanceof Buffer));
  const start = `${key} ${digest(deviceVariables(cx))} `;
  const seen = contentsSeen(cx).get(key) ?? new Set<string>();
  const earlier = given === 0 ? [...seen].find((each) => each.startsWith(start)) : undefined;
  const whole = earlier ?? start + given;
  contentsSeen(cx).set(key, seen.add(whole));
  return whole;
}
