import { isLayout } from '../../../algebra/layout.ts';
import { isTermLeaf } from '../../../algebra/term.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { ValueSummary } from '../../../machine/report.ts';
import { summarize } from '../../../machine/summary.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { isSingleton } from './merge.ts';
import { dslName, plainText, termText } from './text.ts';
import { FALSE, BigInteger, Instance, List, NONE, Real, TRUE, Vector, standsFor } from './value.ts';
import { scalarType } from '../../../numerics/scalar-type.ts';

const LONGEST = 240;

/** Respells what the runtime says in C++'s terms: `(_4,_8)`, `Sw<3,3,3>`, `half_t`, `Int<N>`. */
export function inPythonTerms(text: string): string {
  if (!/[_<]|\.layout/.test(text)) return text;
  return text
    .replace(/(?<![\w`])_(-?\d+)\b/g, '$1')
    .replace(/\bSw</g, 'S<')
    .replace(/Write (it|each) as Int<N>|write it as Int<1>\{\}/g, (all) => `${all.slice(0, 5)} it as a Python int`)
    .replace(/\b\w+_t\b/g, (name) => dslName(scalarType(name) ?? { name, bits: 0 }))
    .replace('as in t(_,_,_,k)', 'as in t[None, None, None, k]')
    .replace('.layout()', '.layout')
    .replace('Copy_Atom', 'copy atom');
}

/** Of a tensor: " over sA (Float32, shared)". */
function placeOf({ text }: ValueSummary): string {
  return (/ over .*/.exec(text)?.[0] ?? '').replace(
    /\((float|int),/,
    (_all, name: string) => `(${dslName(scalarType(name) ?? { name, bits: 0 })},`,
  );
}

function textOf(value: Value, lane: number, depth: number): string {
  if (value instanceof Instance && isSingleton(value))
    return `${value.name}.${plainText(value.attributes.get('_name_')?.value ?? '', lane)}`;
  if (standsFor(value) !== value) return textOf(standsFor(value), lane, depth);
  const items = value instanceof List ? value.contents.value : value;
  if (isTupleValue(items)) {
    const inner =
      depth > 4
        ? '…'
        : items
            .slice(0, 64)
            .map((item) => textOf(item, lane, depth + 1))
            .join(', ');
    return items === value ? `(${inner}${items.length === 1 ? ',' : ''})` : `[${inner}]`;
  }
  if (value instanceof Instance) {
    const fields =
      depth > 0 ? ['…'] : value.attributes.values().map((field) => `${field.name}=${textOf(field.value, lane, 1)}`);
    return `${value.name}(${fields.join(', ')})`;
  }
  if (value instanceof Tensor) return termText(value.layout, lane) + placeOf(summarize(value, lane));
  if (isScalarType(value)) return dslName(value);
  const isPlain =
    typeof value !== 'object' ||
    isTermLeaf(value) ||
    value instanceof Entity ||
    value instanceof Unknown ||
    'data' in value;
  return isPlain ? plainText(value, lane, true) : summarize(value, lane).text;
}

/** A value as one thread sees it, in the DSL's notation. A layout with run-time parts shows its type, and then its value. */
export function summarizePython(value: Value, lane: number): ValueSummary {
  const summary = summarize(value, lane);
  if (value instanceof Unknown) return { ...summary, text: inPythonTerms(summary.text) };
  const layout = value instanceof Tensor ? value.layout : value;
  const [type, own] = isLayout(layout) ? [termText(layout), termText(layout, lane)] : ['', ''];
  const shown = value instanceof Tensor ? own + placeOf(summary) : own || textOf(value, lane, 0);
  const typed = type === own ? '' : `${type} = `;
  const text = typed + (typeof value === 'string' ? plainText(value, lane, true) : inPythonTerms(shown));
  const kind =
    value instanceof Real
      ? 'float'
      : value instanceof BigInteger || value === TRUE || value === FALSE
        ? 'integer'
        : value === NONE || value instanceof Vector
          ? 'other'
          : summary.kind;
  return { ...summary, kind, text: text.length > LONGEST && !summary.drawable ? `${text.slice(0, LONGEST)}…` : text };
}
