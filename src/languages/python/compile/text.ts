import { Basis, Underscore } from '../../../algebra/int-tuple.ts';
import { Dynamic } from '../../../algebra/int.ts';
import { laneOf } from '../../../algebra/lanes.ts';
import { ComposedLayout, Layout, PointerFlag } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { type Term, isTermLeaf } from '../../../algebra/term.ts';
import { noted } from '../../../cute/printing.ts';
import { ELAPSED_TIME } from '../../../machine/clock.ts';
import { printed } from '../../../machine/printed.ts';
import type { Run } from '../../../machine/signals.ts';
import { finish } from '../../../machine/step.ts';
import { summarize } from '../../../machine/summary.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { dataTypeOf } from '../../../numerics/data-type.ts';
import { BOOL } from '../../../numerics/scalar-type.ts';
import { Counter, type ElementType, Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { callSpecial } from './attribute.ts';
import { entriesOf, keysOf, requireRoom } from './collection.ts';
import type { Context } from './context.ts';
import {
  BigInteger,
  Bound,
  Class,
  Closure,
  Dict,
  Entries,
  Instance,
  List,
  Module,
  NONE,
  Native,
  Range,
  Real,
  Slice,
  Vector,
  standsFor,
} from './value.ts';

export function dslName(type: ElementType): string {
  return (
    (isScalarType(type) ? dataTypeOf(type)?.dsl : undefined) ??
    (type.name === 'float_ue4m3_t' ? 'Float8E4M3FN' : type.name)
  );
}

/** As MLIR spells it: `f16`, `i32`, `f8E4M3FN`. */
export function irName(type: ElementType): string {
  if (isScalarType(type) && type.category !== 'float') return `i${type.bits}`;
  return dslName(type).replace('BFloat', 'bf').replace('TFloat', 'tf').replace('Float', 'f');
}

export function spaceName({ tag }: Pointer): string {
  return tag ?? 'generic';
}

/** In bytes. */
export function alignmentOf({ alignment, type }: Pointer): number {
  return Math.max(1, Math.floor((alignment ?? type.bits) / 8));
}

/** A term in the DSL's notation. With a lane, run-time integers show that thread's values; without, their types. */
export function termText(term: Term, lane?: number): string {
  const text = (part: Term): string => termText(part, lane);
  if (Array.isArray(term)) return `(${term.map(text).join(',')})`;
  if (term instanceof Layout) return `${text(term.shape)}:${text(term.stride)}`;
  if (term instanceof ComposedLayout) return `${text(term.outer)} o ${text(term.offset)} o ${text(term.inner)}`;
  if (term instanceof Swizzle) return `S<${term.bits},${term.base},${term.shift}>`;
  if (term instanceof Basis)
    return (
      text(term.scale) +
      term.path
        .map((axis) => `@${axis}`)
        .reverse()
        .join('')
    );
  if (term instanceof Dynamic) {
    if (lane !== undefined) return String(laneOf(term.data, lane)).replace('NaN', '?');
    const facts = [term.width > 1 ? 'i64' : '', term.divisor > 1 ? `div=${term.divisor}` : ''].join(' ').trim();
    return facts === '' ? '?' : `?{${facts}}`;
  }
  return term instanceof Underscore ? '_' : term instanceof PointerFlag ? '0' : String(term as number);
}

function floatText(x: number): string {
  if (!Number.isFinite(x)) return Number.isNaN(x) ? 'nan' : x > 0 ? 'inf' : '-inf';
  if (x !== 0 && (Math.abs(x) < 1e-4 || Math.abs(x) >= 1e16))
    return x.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
  return Number.isInteger(x) ? `${Object.is(x, -0) ? '-0' : x}.0` : String(x);
}

const ESCAPED: Readonly<Record<string, string>> = { '\n': '\\n', '\t': '\\t', '\r': '\\r', '\\': '\\\\' };

function quoted(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escape = (c: string): string =>
    ESCAPED[c] ?? (c === mark ? `\\${c}` : c < ' ' ? `\\x${c.charCodeAt(0).toString(16).padStart(2, '0')}` : c);
  return mark + text.replace(/[^ !#-&(-[\]-\uffff]/g, escape) + mark;
}

function pointerText(pointer: Pointer): string {
  const { type, swizzle } = pointer;
  const bytes = alignmentOf(pointer);
  return `ptr<${[irName(type), spaceName(pointer), ...(bytes * 8 > Math.max(8, type.bits) ? [`align<${bytes}>`] : []), ...(swizzle ? [termText(swizzle)] : [])].join(', ')}>`;
}

/** The parts of a container's text: strings as they stand, and the values between them in lists of one. */
function piecesOf(value: Value): (string | readonly [Value])[] | undefined {
  const joined = (
    open: string,
    items: readonly (string | readonly [Value])[][],
    close: string,
  ): (string | readonly [Value])[] => [open, ...items.flatMap((item, i) => (i > 0 ? [', ', ...item] : item)), close];
  const each = (items: readonly Value[]): (readonly [Value])[][] => items.map((item) => [[item]]);
  if (isTupleValue(value)) return joined('(', each(value), value.length === 1 ? ',)' : ')');
  if (value instanceof Slice) return joined('slice(', each(value.parts), ')');
  if (value instanceof Range)
    return joined('range(', each([value.start, value.stop, ...(value.step === 1 ? [] : [value.step])]), ')');
  if (value instanceof Dict && value.owner !== undefined) entriesOf(value);
  const contents = value instanceof List || value instanceof Dict ? value.contents.value : undefined;
  if (contents === undefined) return undefined;
  if (!(contents instanceof Entries)) return isTupleValue(contents) ? joined('[', each(contents), ']') : [[contents]];
  const pairs = [...contents.map.values()];
  if ((value as Dict).kind === 'dict')
    return joined(
      '{',
      pairs.map(([key, item]) => [[key], ': ', [item]]),
      '}',
    );
  return pairs.length === 0 ? ['set()'] : joined('{', each(keysOf(value as Dict)), '}');
}

const MOST_DEPTH = 20;

/** `str(value)` or `repr(value)`, without the program's own methods. With a lane, it shows that thread's run-time values. */
export function plainText(value: Value, lane: number | undefined, isRepr = false, depth = 0): string {
  if (typeof value === 'string') return isRepr ? quoted(value) : value;
  if (value === NONE) return 'None';
  if (isTermLeaf(value)) return termText(value, lane);
  if (value instanceof Real || value instanceof BigInteger)
    return typeof value.value === 'number' ? floatText(value.value) : String(value.value);
  if (value instanceof Unknown) return '?';
  if (value instanceof Scalar) {
    const { type, data, divisor = 1 } = value;
    const own = (at: number): string =>
      type === BOOL
        ? laneOf(data, at)
          ? 'True'
          : 'False'
        : type.category === 'float'
          ? floatText(Number(laneOf(data, at).toPrecision(type.bits > 32 ? 17 : 7)))
          : printed(value, at);
    if (lane !== undefined) return own(lane);
    return isRepr && value.constant
      ? `${dslName(type)}(${own(0)})`
      : divisor > 1
        ? termText(new Dynamic(0, type.bits > 32 ? 2 : 0, undefined, divisor))
        : '?';
  }
  if (value instanceof Tensor) return `tensor<${plainText(value.iterator, lane)} o ${termText(value.layout, lane)}>`;
  if (value instanceof Pointer) return pointerText(value);
  if (value instanceof Counter) return termText(value.origin, lane);
  if (isScalarType(value)) return isRepr ? `<class 'cutlass.base_dsl.typing.${dslName(value)}'>` : dslName(value);
  if (value instanceof Vector)
    return `tensor_value<vector<${value.items.length}x${value.type === BOOL ? 'i1' : irName(value.type)}> o ${plainText(value.shape, lane)}>`;
  if (value instanceof Class)
    return `<class '${value.scope.module.frame.name === 'builtins' ? '' : `${value.scope.module.frame.name || '__main__'}.`}${value.name}'>`;
  if (value instanceof Instance) return `<${value.type.scope.module.frame.name || '__main__'}.${value.name} object>`;
  if (value instanceof Module) return `<module '${value.name}'>`;
  if (value instanceof Closure || value instanceof Native || value instanceof Bound) return `<function ${value.name}>`;
  const pieces = depth > MOST_DEPTH ? ['...'] : piecesOf(value);
  if (pieces)
    return pieces
      .map((piece) => (typeof piece === 'string' ? piece : plainText(piece[0], lane, true, depth + 1)))
      .join('');
  return value instanceof Entity ? value.name : summarize(value, lane ?? 0).text;
}

/** Whether it is an object of a subclass of `str`, `list` or the like. */
function isDerived(value: Value): boolean {
  const inner = standsFor(value);
  return inner !== value && (typeof inner !== 'object' || inner instanceof Real || piecesOf(inner) !== undefined);
}

export function* represented(cx: Context, value: Value, depth = 0): Run<string> {
  if (value instanceof Unknown) return yield* stringOf(cx, value);
  const pieces = depth > MOST_DEPTH ? ['...'] : piecesOf(value);
  if (!pieces) {
    const own =
      value instanceof Instance || value instanceof Class
        ? yield* finish(callSpecial(cx, value, '__repr__', []))
        : undefined;
    if (own === undefined && isDerived(value)) return yield* represented(cx, standsFor(value), depth);
    return plainText(own ?? value, undefined, own === undefined);
  }
  let text = '';
  for (const piece of pieces) {
    text += typeof piece === 'string' ? piece : yield* represented(cx, piece[0], depth + 1);
    requireRoom(text.length);
  }
  return text;
}

/** Stands in a string for a value that is not known, until the string is printed. */
const UNKNOWN_MARK = '\uFFFD';
const TIME_MARK = '\uFFFC';

export const markOf = ({ cause }: Unknown): string => (cause.kind === 'time' ? TIME_MARK : UNKNOWN_MARK);
export const withoutMarks = (text: string): string => text.replaceAll(UNKNOWN_MARK, '?').replaceAll(TIME_MARK, '?');

export function* stringOf(cx: Context, value: Value): Run<string> {
  if (value instanceof Unknown) return value.type && cx.phase !== 'host' ? '?' : markOf(value);
  const mayAnswer = value instanceof Instance || value instanceof Class;
  const own = mayAnswer ? yield* finish(callSpecial(cx, value, '__str__', [])) : undefined;
  const inner = standsFor(value);
  if (own !== undefined || (value !== inner && typeof inner === 'string')) return yield* stringOf(cx, own ?? inner);
  return mayAnswer || piecesOf(value) ? yield* represented(cx, value) : plainText(value, undefined);
}

/** The text as it is printed, with a note to the user if part of it is not known. */
export function revealed(cx: Context, text: string): string {
  const lacking = text.includes(UNKNOWN_MARK) ? NONE : text.includes(TIME_MARK) ? new Unknown(ELAPSED_TIME) : undefined;
  return lacking ? noted(cx.m, lacking, withoutMarks(text)) : text;
}
