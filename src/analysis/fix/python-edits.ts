import { Layout } from '../../algebra/layout.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import { leaves } from '../../algebra/tree.ts';
import type { Expr } from '../../languages/python/syntax/ast.ts';
import type { Origin } from '../../machine/trace.ts';
import { insertAfter, insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import type { Source } from './source.ts';
import { modesOf, paddedLayout } from './stride-edits.ts';
import { type Level, siteOf, swizzleOrigin, trailOf } from './layout-site.ts';
import { type PythonCall, type PythonSource, argumentOf, pythonCallee } from './python-source.ts';
import type { Padding } from './remap.ts';
import { type Program, refuse } from './subject.ts';
import type { Root } from './tensor-roots.ts';

/** Which argument is the layout, in the calls that make a tensor. */
const LAYOUT_ARGUMENT: ReadonlyMap<string, number> = new Map([
  ['make_tensor', 1],
  ['allocate_tensor', 1],
  ['get_tensor', 0],
]);

const itemsOf = (node: Expr): Expr[] => (node.kind === 'tuple' ? node.items.flatMap(itemsOf) : [node]);
/** Whether `+ n` may follow it without brackets. */
const isSummand = (node: Expr): boolean =>
  node.kind === 'binary'
    ? ['+', '-', '*', '//'].includes(node.op)
    : ['name', 'attribute', 'subscript'].includes(node.kind);
const tupleText = (value: unknown): string =>
  Array.isArray(value) ? `(${value.map(tupleText).join(', ')}${value.length === 1 ? ',' : ''})` : String(value);

/** The padded strides of a compact layout of rows, or of stages of rows, in the terms of its shape. */
function compactStrides(source: Source, shape: Expr, layout: Layout, { pitch, pad }: Padding): string | undefined {
  const modes = modesOf(layout, pitch);
  const items = shape.kind === 'tuple' ? shape.items : [];
  if (!modes || items.length !== leaves(layout.stride).length) return undefined;
  const [columns, rows] = [items[modes.column], items[modes.row]];
  if (![columns, rows].every((node) => node.kind === 'constant' || isSummand(node))) return undefined;
  const [length, count] = [columns, rows].map(({ span }) => source.textOf(span));
  const padded = columns.kind === 'constant' ? `${pitch + pad}` : `${length} + ${pad}`;
  const stage = `${rows.kind === 'binary' ? `(${count})` : count} * ${columns.kind === 'constant' ? padded : `(${padded})`}`;
  return tupleText(items.map((_, mode) => (mode === modes.column ? 1 : mode === modes.row ? padded : stage)));
}

/** Writes other layouts into the Python DSL. */
export class PythonEditor {
  constructor(private readonly python: PythonSource) {}

  private callAt({ source }: Program, { span }: Origin, name?: string): PythonCall {
    const call = this.python.callAt(span);
    return call && pythonCallee(call) === (name ?? pythonCallee(call))
      ? call
      : refuse(`the layout on ${source.placeOf(span)} is made inside the library`);
  }

  /** Arguments that are computed may be right for other types and tiles, and then stay for those. */
  private setSwizzle(
    { source }: Program,
    { span, callee, args }: PythonCall,
    swizzle: Swizzle,
    old: Swizzle | undefined,
  ): Edit[] {
    const numbers = ({ bits, base, shift }: Swizzle): string => `(${bits}, ${base}, ${shift})`;
    const fields = ['bits', 'base', 'shift'] as const;
    const isTyped =
      args.length === 3 && fields.every((field, i) => args[i].kind === 'constant' || old?.[field] === swizzle[field]);
    if (isTyped)
      return fields.flatMap((field, i) =>
        args[i].kind === 'constant' ? replace(args[i].span, String(swizzle[field])) : [],
      );
    if (!old || args.length !== 3) refuse(`the swizzle on ${source.placeOf(span)} is computed`);
    const given = `(${args.map((arg) => source.textOf(arg.span)).join(', ')})`;
    return [
      replace(
        span,
        `(${source.textOf(callee.span)}${numbers(swizzle)} if ${given} == ${numbers(old)} else ${source.textOf(span)})`,
      ),
    ];
  }

  swizzleEdits(program: Program, root: Root, level: Level, swizzle: Swizzle): Edit[] {
    const { bits, base, shift } = swizzle;
    const site = siteOf(program, root, level);
    if (site === swizzleOrigin(program, root))
      return this.setSwizzle(program, this.callAt(program, site, 'make_swizzle'), swizzle, root.swizzle?.map);
    if (root.swizzle?.onBytes) refuse('the swizzle of its pointer is made inside the library');
    if (bits === 0 && !root.swizzle) return [];
    const call = this.callAt(program, site);
    const at = LAYOUT_ARGUMENT.get(pythonCallee(call));
    const layout = (at === undefined ? undefined : argumentOf(call, at, 'layout')) ?? call;
    const cute = this.python.cuteIn(call.span.file);
    const [open, close] = layout.kind === 'tuple' ? [`${cute}.make_layout(`, ')'] : ['', root.swizzle ? '.outer' : ''];
    // At another size the swizzle could move elements out of the tensor.
    const size = `${cute}.cosize(${open}${program.source.textOf(layout.span)}${close})`.replace(/\s*[\r\n]\s*/g, ' ');
    const count = this.python.isGeneric(layout) ? `${bits} if ${size} % ${2 ** (bits + base)} == 0 else 0` : bits;
    if (size.includes('#')) refuse(`the layout on ${program.source.placeOf(layout.span)} has a comment inside it`);
    return [
      insertBefore(
        layout.span,
        `${cute}.make_composed_layout(${cute}.make_swizzle(${count}, ${base}, ${shift}), 0, ${open}`,
      ),
      insertAfter(layout.span, `${close})`),
    ];
  }

  /** Rewrites the strides of the layout that was written first. A computed pitch is added to, so that it holds at any size. */
  strideEdits(program: Program, root: Root, padding: Padding): Edit[] {
    const { layout, origin } = trailOf(program, root).at(-1) ?? refuse('the layout is not made in this program');
    const place = program.source.placeOf(origin.span);
    const call = this.python.callAt(origin.span);
    const isOrdered = call && pythonCallee(call) === 'make_ordered_layout';
    const [shape, stride] = call
      ? [argumentOf(call, 0, 'shape'), isOrdered ? undefined : argumentOf(call, 1, 'stride')]
      : [];
    if (!call || !shape || !(isOrdered || pythonCallee(call) === 'make_layout'))
      refuse(`the strides of the layout on ${place} are not written out`);
    const padded = layout instanceof Layout ? paddedLayout(layout, padding) : undefined;
    if (!padded || !(layout instanceof Layout))
      refuse(`the layout on ${place} has no static stride of ${padding.pitch} to pad`);
    const computed = (): never => refuse(`the strides of the layout on ${place} are computed`);
    if (!stride) {
      const order = isOrdered ? argumentOf(call, 1, 'order') : undefined;
      if (order && !itemsOf(order).every(({ kind }) => kind === 'constant')) computed();
      const strides = itemsOf(shape).every(({ kind }) => kind === 'constant')
        ? tupleText(padded.stride)
        : (compactStrides(program.source, shape, layout, padding) ?? computed());
      const maker = program.source.textOf(call.callee.span).replace(/make_ordered_layout$/, 'make_layout');
      if (!isOrdered) return [insertAfter(shape.span, `, stride=${strides}`)];
      if (!maker.includes('.')) computed();
      return [replace(call.span, `${maker}(${program.source.textOf(shape.span)}, stride=${strides})`)];
    }
    const [nodes, before, after] = [itemsOf(stride), leaves(layout.stride), leaves(padded.stride)];
    if (nodes.length !== before.length) computed();
    // With a third mode, its stride would have to follow the padded one at every size.
    if (this.python.isGeneric(call) && before.filter((own, i) => own !== after[i]).length > 1) computed();
    return nodes.flatMap((node, i) => {
      if (before[i] === after[i]) return [];
      if (node.kind === 'constant') return replace(node.span, String(Number(after[i])));
      return before[i] === padding.pitch && isSummand(node) ? insertAfter(node.span, ` + ${padding.pad}`) : computed();
    });
  }
}
