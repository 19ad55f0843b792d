import { CuteError } from '../../../algebra/error.ts';
import { format } from '../../../algebra/format.ts';
import { Dynamic, valueOf } from '../../../algebra/int.ts';
import { Basis, Underscore } from '../../../algebra/int-tuple.ts';
import { ComposedLayout, Layout, PointerFlag } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import type { Term } from '../../../algebra/term.ts';
import { isTuple } from '../../../algebra/tree.ts';

// The algebra's values as C++ source, for code inside `using namespace cute`.

type TupleName = 'Shape' | 'Stride' | 'Tile';

/** CuTe has short names for some integers only. */
function staticInteger(n: number): string {
  const isNamed = n >= 0 && (n <= 10 || (n <= 4096 && (n & (n - 1)) === 0));
  return isNamed ? `_${n}` : `Int<${n}>`;
}

/** Undefined for a value with a run-time part, which no type spells out. */
function staticType(term: Term, tuple: TupleName): string | undefined {
  const applied = (name: string, parts: readonly (string | undefined)[], gap: string): string | undefined =>
    parts.includes(undefined) ? undefined : `${name}<${parts.join(`,${gap}`)}>`;
  if (isTuple(term))
    return applied(
      tuple,
      term.map((item) => staticType(item, tuple)),
      '',
    );
  if (typeof term === 'number') return staticInteger(term);
  if (term instanceof Underscore) return 'Underscore';
  if (term instanceof Swizzle) return term.toString().replace('Sw', 'Swizzle');
  if (term instanceof PointerFlag) return `smem_ptr_flag_bits<${term.bits}>`;
  if (term instanceof Basis)
    return applied('ScaledBasis', [staticType(term.scale, tuple), ...term.path.map(String)], '');
  if (term instanceof Layout)
    return applied('Layout', [staticType(term.shape, 'Shape'), staticType(term.stride, 'Stride')], ' ');
  if (!(term instanceof ComposedLayout)) return undefined;
  const parts = [term.outer, term.offset, term.inner].map((part) => staticType(part, 'Shape'));
  return applied('ComposedLayout', parts, ' ');
}

export function cppType(term: Term, tuple: TupleName = 'Shape'): string {
  return staticType(term, tuple) ?? `decltype(${cppValue(term, tuple)})`;
}

export function cppValue(term: Term, tuple: TupleName = 'Shape'): string {
  if (term instanceof Underscore) return '_';
  const type = staticType(term, tuple);
  if (type !== undefined) return `${type}{}`;
  if (isTuple(term)) return `make_${tuple.toLowerCase()}(${term.map((item) => cppValue(item, tuple)).join(', ')})`;
  if (term instanceof Dynamic) return String(valueOf(term));
  if (term instanceof Basis) return `(${cppValue(term.scale)} * E<${term.path.join(',')}>{})`;
  if (term instanceof Layout) return `make_layout(${cppValue(term.shape)}, ${cppValue(term.stride, 'Stride')})`;
  if (!(term instanceof ComposedLayout)) throw new CuteError(`${format(term)} has no spelling in C++`);
  return `make_composed_layout(${[term.outer, term.offset, term.inner].map((part) => cppValue(part)).join(', ')})`;
}
