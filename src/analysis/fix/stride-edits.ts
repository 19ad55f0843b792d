import { type IntTuple, isStatic } from '../../algebra/int-tuple.ts';
import { Layout } from '../../algebra/layout.ts';
import { isTuple, leaves, mapLeaves } from '../../algebra/tree.ts';
import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { insertAfter, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { prefixAt } from './layout-edits.ts';
import { nodeOf, trailOf } from './layout-site.ts';
import { spellingOf } from './pitch.ts';
import type { Padding } from './remap.ts';
import { parametersOf, requireAllInstances, requireNotAssumed, summand } from './sizes.ts';
import { calleeName } from './source.ts';
import { type Program, refuse } from './subject.ts';
import type { Root } from './tensor-roots.ts';

/** The same coordinates at padded offsets, if the strides can express that. */
export function paddedLayout(layout: Layout, { pitch, pad }: Padding): Layout | undefined {
  if (!isStatic([layout.shape, layout.stride])) return undefined;
  const [extents, strides] = [leaves(layout.shape).map(Number), leaves(layout.stride).map(Number)];
  const inRow = strides.reduce((sum, stride, i) => sum + (stride < pitch ? stride * (extents[i] - 1) : 0), 0);
  if (inRow >= pitch || strides.some((stride) => stride < 0 || (stride >= pitch && stride % pitch !== 0)))
    return undefined;
  const padded = (stride: number): number => stride + Math.floor(stride / pitch) * pad;
  return new Layout(
    layout.shape,
    mapLeaves(layout.stride, (stride) => padded(Number(stride))),
  );
}

function strideType(stride: IntTuple, cute: string): string {
  if (isTuple(stride)) return `${cute}Stride<${stride.map((mode) => strideType(mode, cute)).join(', ')}>`;
  return stride === 1 ? `${cute}_1` : `${cute}Int<${Number(stride)}>`;
}

/** Which of two or three modes run along a row, from row to row, and from one stage of rows to the next. */
export function modesOf(layout: Layout, pitch: number): { column: number; row: number; stage?: number } | undefined {
  const steps = leaves(layout.stride).map(Number);
  const [column, row, stage] = [...steps.keys()].sort((a, b) => steps[a] - steps[b]);
  return steps.length <= 3 && steps[column] === 1 && steps[row] === pitch ? { column, row, stage } : undefined;
}

/** A static integer such as `_8`, or the `W` of `Int<W>`. */
interface Written {
  /** As a summand. */
  readonly text: string;
  /** Equal for those that have one value in every instance. */
  readonly spelling: string;
  readonly node?: Expr;
}

/** Undefined unless it is a flat tuple of static integers. */
function writtenModes(program: Program, tuple: Expr): Written[] | undefined {
  const typeOf = (node: Expr): Expr => (node.kind === 'braces' && node.items.length === 0 && node.type) || node;
  const type = typeOf(tuple);
  const isType = type.kind === 'name' && /^(Shape|Stride)$/.test(type.name);
  const isMade = type.kind === 'call' && /^make_(shape|stride)$/.test(calleeName(type));
  const modes = ((isType || isMade) && type.args) || [];
  const written = modes.map(typeOf).flatMap((mode): Written[] => {
    if (mode.kind !== 'name') return [];
    const [number, node] = [/^_(\d+)$/.exec(mode.name)?.[1], mode.name === 'Int' ? mode.args?.at(0) : undefined];
    if (number) return [{ text: number, spelling: `${number} ${number}` }];
    if (!node || !program.source.isAlone(node)) return [];
    const text = summand(program.source, { ...node, span: program.source.balanced(node.span) });
    return [{ text, spelling: spellingOf(program, node), node }];
  });
  return modes.length > 0 && written.length === modes.length ? written : undefined;
}

/**
 * The strides of rows, and of stages of rows, in the terms of the shape, and the pitch that they had. Undefined unless
 * the layout has each element once at every size, as it then does with padding too.
 */
function genericStrides(
  program: Program,
  layout: Layout,
  [shape, stride]: readonly Expr[],
  { pitch, pad }: Padding,
): { readonly strides: string[]; readonly pitch: Written } | undefined {
  const [extents, modes] = [writtenModes(program, shape), modesOf(layout, pitch)];
  if (!modes || extents?.length !== leaves(layout.stride).length) return undefined;
  const { column, row, stage } = modes;
  const isCompact = !stride || /\bLayout(Left|Right)\b/.test(program.source.textOf(stride.span));
  const given = isCompact ? undefined : writtenModes(program, stride);
  const length = given?.[row] ?? extents[column];
  if (!isCompact) {
    const { node, spelling } = length;
    const columns = node?.kind === 'binary' && node.op === '+' ? spellingOf(program, node.left) : undefined;
    const product = `(${[extents[row].spelling, spelling].sort().join('*')})`;
    const hasRows = given?.[column].text === '1' && [spelling, columns].includes(extents[column].spelling);
    if (!hasRows || (stage !== undefined && given[stage].spelling !== product)) return undefined;
  }
  const padded = `${length.text} + ${pad}`;
  const rows = /^\w+$/.test(extents[row].text) ? extents[row].text : `(${extents[row].text})`;
  const strides = extents.map((_, mode) =>
    mode === column ? '_1' : `Int<${mode === row ? padded : `${rows} * (${padded})`}>`,
  );
  return { strides, pitch: length };
}

export interface Strides {
  readonly edits: readonly Edit[];
  /** Set if the sizes rest on a macro or a template parameter. `pitch` is the old one, if any scope can name it. */
  readonly generic?: { readonly pitch?: string };
}

/** Rewrites the strides of the layout that was written first. */
export function paddedStrides(program: Program, root: Root, padding: Padding): Strides {
  const { source, names } = program;
  const first = trailOf(program, root).at(-1);
  const [layout, origin] = first ? [first.layout, first.origin] : [root.tensor.layout, root.origin];
  const node = nodeOf(program, origin);
  const place = source.placeOf(node.span);
  const args = (node.args ?? []).slice(first ? 0 : 1);
  const [shape, stride] = args;
  const hasStrides =
    ['Layout', 'make_layout', 'make_tensor'].includes(origin.name) && !(origin.operands[0] instanceof Layout);
  if (!hasStrides || !shape) refuse(`the strides of the layout on ${place} are not written out`);
  const padded = layout instanceof Layout ? paddedLayout(layout, padding) : undefined;
  if (!padded || !(layout instanceof Layout))
    refuse(`the layout on ${place} has no static stride of ${padding.pitch} to pad`);
  requireNotAssumed(program, node, `the layout on ${place}`);
  const cute = prefixAt(source, node);
  const writing = (type: string): Edit[] => {
    const text = type + (node.kind === 'call' ? '{}' : '');
    return [stride ? replace(stride.span, text) : insertAfter(shape.span, `, ${text}`)];
  };
  const [parameter] = args.flatMap((arg) => parametersOf(program, arg));
  if (!parameter) return { edits: writing(strideType(padded.stride, cute)) };
  const { strides, pitch } =
    genericStrides(program, layout, args, padding) ??
    refuse(`the strides of the layout on ${place} would hold only for this value of \`${parameter}\``);
  requireAllInstances(program, nodeOf(program, root.origin), 'the tensor', node);
  const isGlobal = !pitch.node || [...names.ingredientsOf(pitch.node)].every((part) => !names.of(part)?.scope);
  return {
    edits: writing(`${cute}Stride<${strides.map((text) => cute + text).join(', ')}>`),
    generic: { pitch: isGlobal ? (/^\w+$/.test(pitch.text) ? pitch.text : `(${pitch.text})`) : undefined },
  };
}
