import { Layout } from '../../algebra/layout.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import { leaves } from '../../algebra/tree.ts';
import { pythonParser } from '../../entries/python/demand.ts';
import type { Expr, Of } from '../../languages/python/syntax/ast.ts';
import type { Span } from '../../machine/span.ts';
import type { Origin } from '../../machine/trace.ts';
import { Pointer, baseIterator } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { insertAfter, insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { paddedLayout } from './layout-edits.ts';
import { type Level, siteOf, swizzleOrigin, trailOf } from './layout-site.ts';
import type { Padding } from './remap.ts';
import { keyOf } from './source.ts';
import { type Program, refuse } from './subject.ts';
import type { Root } from './tensor-roots.ts';

type Call = Of<'call'>;

/** Which argument is the layout, in the calls that make a tensor. */
const LAYOUT_ARGUMENT: Readonly<Record<string, number>> = { make_tensor: 1, allocate_tensor: 1, get_tensor: 0 };
const TAKES_WHOLE_TILES = /\b(tma_partition|warpgroup|tcgen05)\b/;

const calleeName = ({ callee }: Call): string => ('name' in callee ? callee.name : '');
const argumentOf = ({ args, keywords }: Call, at: number, name: string): Expr | undefined =>
  keywords.find((keyword) => keyword.name === name)?.value ?? args.at(at);
const itemsOf = (node: Expr): Expr[] => (node.kind === 'tuple' ? node.items.flatMap(itemsOf) : [node]);
const tupleText = (value: unknown): string =>
  Array.isArray(value) ? `(${value.map(tupleText).join(', ')}${value.length === 1 ? ',' : ''})` : String(value);

/** Writes other layouts into one file of the Python DSL. */
export class PythonEditor {
  /** Whether the text has operations that know only the hardware's swizzle modes. */
  readonly isForHardware: boolean;
  private readonly calls = new Map<string, Call>();
  /** Each `name.iterator` that does not go straight into another tensor. */
  private readonly pointers: { readonly name: string; readonly span: Span }[] = [];
  /** How the text spells `cutlass.cute`. */
  private readonly cute: string;

  constructor(text: string, file: string) {
    this.isForHardware = TAKES_WHOLE_TILES.test(text.replace(/#.*/g, ''));
    this.cute = /^\s*import (cutlass\.cute)(?: as (\w+))?\s*$/m.exec(text)?.findLast(Boolean) ?? 'cute';
    this.visit(pythonParser.get()(text, file, true).body, false);
  }

  private visit(value: unknown, staysTensor: boolean): void {
    if (typeof value !== 'object' || value === null) return;
    const node = 'kind' in value ? (value as Expr) : undefined;
    if (node?.kind === 'call') this.calls.set(keyOf(node.span), node);
    if (node?.kind === 'attribute' && node.name === 'iterator' && 'name' in node.object && !staysTensor)
      this.pointers.push({ name: node.object.name, span: node.span });
    const stays = staysTensor || (node?.kind === 'call' && calleeName(node) === 'make_tensor');
    for (const [key, child] of Object.entries(value)) if (key !== 'span') this.visit(child, stays);
  }

  /** A pointer that leaves its layout may be used in code that the run does not show. */
  whyUnchecked({ source, trace }: Program, roots: readonly Root[]): string | undefined {
    const isOurs = (value: unknown): boolean => {
      const pointer = value instanceof Tensor ? baseIterator(value.iterator) : undefined;
      return (
        pointer instanceof Pointer &&
        roots.some((root) => root.pointer.buffer === pointer.buffer && root.pointer.region === pointer.region)
      );
    };
    const bare = this.pointers.find((use) =>
      trace.bindings.some(({ name, samples }) => name === use.name && isOurs(samples[0].value)),
    );
    return bare && `${source.placeOf(bare.span)} uses \`${bare.name}.iterator\` without the layout`;
  }

  private callAt({ source }: Program, { span }: Origin, names?: RegExp): Call {
    const call = this.calls.get(keyOf(span));
    if (span.file !== source.file) refuse(`the layout is in another file (${source.placeOf(span)})`);
    return call && (names?.test(calleeName(call)) ?? true)
      ? call
      : refuse(`the layout on ${source.placeOf(span)} is made inside the library`);
  }

  swizzleEdits(program: Program, root: Root, level: Level, { bits, base, shift }: Swizzle): Edit[] {
    const site = siteOf(program, root, level);
    const numbers = `(${bits}, ${base}, ${shift})`;
    if (site === swizzleOrigin(program, root)) {
      const { span, callee } = this.callAt(program, site, /^make_swizzle$/);
      return [replace(span, program.source.textOf(callee.span) + numbers)];
    }
    if (root.swizzle?.onBytes || this.isForHardware)
      refuse('the swizzle of its pointer is not written out in this text');
    if (bits === 0 && !root.swizzle) return [];
    const call = this.callAt(program, site);
    const at = Object.hasOwn(LAYOUT_ARGUMENT, calleeName(call)) ? LAYOUT_ARGUMENT[calleeName(call)] : undefined;
    const { span, kind } = (at === undefined ? undefined : argumentOf(call, at, 'layout')) ?? call;
    const [open, close] = kind === 'tuple' ? [`${this.cute}.make_layout(`, ')'] : ['', root.swizzle ? '.outer' : ''];
    return [
      insertBefore(span, `${this.cute}.make_composed_layout(${this.cute}.make_swizzle${numbers}, 0, ${open}`),
      insertAfter(span, `${close})`),
    ];
  }

  /** Rewrites the strides of the layout that was written first. A computed pitch is added to, so that it holds at any size. */
  strideEdits(program: Program, root: Root, padding: Padding): Edit[] {
    const { layout, origin } = trailOf(program, root).at(-1) ?? refuse('the layout is not made in this text');
    const place = program.source.placeOf(origin.span);
    const call = this.calls.get(keyOf(origin.span));
    const [shape, stride] = call ? [argumentOf(call, 0, 'shape'), argumentOf(call, 1, 'stride')] : [];
    if (!call || !shape || calleeName(call) !== 'make_layout')
      refuse(`the strides of the layout on ${place} are not written out`);
    const padded = layout instanceof Layout ? paddedLayout(layout, padding) : undefined;
    if (!padded || !(layout instanceof Layout))
      refuse(`the layout on ${place} has no static stride of ${padding.pitch} to pad`);
    const computed = (): never => refuse(`the strides of the layout on ${place} are computed`);
    if (!stride)
      return itemsOf(shape).every(({ kind }) => kind === 'constant')
        ? [insertAfter(shape.span, `, stride=${tupleText(padded.stride)}`)]
        : computed();
    const [nodes, before, after] = [itemsOf(stride), leaves(layout.stride), leaves(padded.stride)];
    if (nodes.length !== before.length) computed();
    return nodes.flatMap(({ kind, span }, i) => {
      if (before[i] === after[i]) return [];
      if (kind === 'constant') return replace(span, String(Number(after[i])));
      const isOneRow = before[i] === padding.pitch && (kind === 'name' || kind === 'attribute' || kind === 'subscript');
      return isOneRow ? insertAfter(span, ` + ${padding.pad}`) : computed();
    });
  }
}
