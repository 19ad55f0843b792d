import { type IntTuple, isStatic } from '../../algebra/int-tuple.ts';
import { Layout } from '../../algebra/layout.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import { isTuple, leaves, mapLeaves } from '../../algebra/tree.ts';
import { type Node, bareType } from '../../languages/cpp/syntax/walk.ts';
import { encloses } from '../../machine/span.ts';
import { requireNotAssumed, requireSettled } from './allocation.ts';
import { insertAfter, insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { type Level, nodeOf, siteOf, swizzleOrigin, trailOf } from './layout-site.ts';
import { type Padding, swizzleType } from './remap.ts';
import { type Source, calleeName, startsBefore } from './source.ts';
import { type Program, refuse } from './subject.ts';
import type { Root } from './tensor-roots.ts';

/** `cute::`, unless a `using namespace cute` is in force at the node. */
function prefixAt(source: Source, node: Node): string {
  const scopes = [...source.ancestorsOf(node), undefined];
  const opened = source
    .all('usingNamespace')
    .filter((using) => using.target.name === 'cute' && scopes.includes(source.parentOf(using)))
    .some(({ span }) => span.file !== node.span.file || startsBefore(span, node.span));
  return opened ? '' : 'cute::';
}

/** CuTe drops a swizzle of no bits, so the run has no trace of one that is written around the layout. */
function idleSwizzle(source: Source, layout: Node): Node | undefined {
  const call = source.parentOf(layout);
  const first = call?.kind === 'call' && calleeName(call) === 'composition' ? call.args[0] : undefined;
  const type = first?.kind === 'braces' ? first.type : undefined;
  return type?.kind === 'name' && type.name === 'Swizzle' && source.textOf(type.span).includes('Swizzle')
    ? type
    : undefined;
}

function setSwizzle(source: Source, node: Node, { bits, base, shift }: Swizzle): Edit[] {
  const text = source.textOf(node.span);
  const numbers = [bits, base, shift].join(/,\s/.test(text) ? ', ' : ',');
  return [replace(node.span, `${text.slice(0, text.indexOf('Swizzle'))}Swizzle<${numbers}>`)];
}

/** Puts the swizzle on what `first` to `last` give: a layout, its type, or the arguments of `make_layout`. */
function wrap(
  source: Source,
  [first, last]: readonly [Node, Node],
  swizzle: Swizzle,
  form: { isType?: boolean; inner?: string },
): Edit[] {
  const cute = prefixAt(source, first);
  const [open, close] = form.inner ? [`${cute}${form.inner}(`, ')'] : ['', ''];
  const call = `${cute}composition(${cute}${swizzleType(swizzle)}{}, ${open}`;
  return form.isType
    ? [insertBefore(first.span, `decltype(${call}`), insertAfter(last.span, `{}${close}))`)]
    : [insertBefore(first.span, call), insertAfter(last.span, `${close})`)];
}

/** `Layout a = …` deduces a plain layout, and so cannot hold a swizzled one. */
function deducedAsAuto({ source, names }: Program, site: Node): Edit[] {
  const holders = source
    .ancestorsOf(site)
    .flatMap((node) => (node.kind === 'variable' || node.kind === 'alias' ? [node] : []));
  return source.all('variable').flatMap((variable) => {
    const type = bareType(variable.type);
    const init = variable.init?.args[0];
    if (type.kind !== 'name' || type.name !== 'Layout' || type.args || !init) return [];
    const derived = holders.some((holder) => holder === variable || names.ingredientsOf(init).has(holder.name));
    return derived ? [replace(type.span, 'auto')] : [];
  });
}

function wrapArgument(program: Program, root: Root, swizzle: Swizzle, inner: string | undefined): Edit[] {
  const { source } = program;
  const node = nodeOf(program, root.origin);
  const [first, last] = [node.args?.[1], node.args?.at(-1)];
  if (!first || !last) refuse(`the layout on ${source.placeOf(node.span)} is not written out`);
  const owner = source.ancestorsOf(node).findLast((above) => above.kind === 'function');
  const isGiven = owner?.template && trailOf(program, root).some(({ origin }) => !encloses(owner.span, origin.span));
  if (isGiven && source.all('name').filter(({ name }) => name === owner.name).length > 1)
    refuse(`\`${owner.name}\` is a template that may also be given other layouts`);
  const isWhole = root.origin.operands.length === 2 && root.origin.operands[1] === root.tensor.layout;
  return wrap(source, [first, last], swizzle, { inner: isWhole ? inner : 'make_layout' });
}

/** Gives the root this swizzle, in the place of any that it has. */
export function swizzleEdits(program: Program, root: Root, level: Level, swizzle: Swizzle): Edit[] {
  const { source } = program;
  const site = siteOf(program, root, level);
  for (const { origin } of trailOf(program, root))
    for (const node of source.nodesAt(origin.span)) requireNotAssumed(program, node, 'the layout');
  if (site === swizzleOrigin(program, root)) return setSwizzle(source, nodeOf(program, site), swizzle);
  if (root.swizzle?.onBytes) refuse('the swizzle of its pointer is not written out in this text');
  if (swizzle.bits === 0 && !root.swizzle) return [];
  const inner = root.swizzle && 'get_nonswizzle_portion';
  if (site === root.origin) return wrapArgument(program, root, swizzle, inner);
  const node = nodeOf(program, site);
  const parent = source.parentOf(node);
  const isMade =
    (parent?.kind === 'braces' && parent.type === node) || (parent?.kind === 'call' && parent.callee === node);
  const value = isMade ? parent : node;
  const idle = root.swizzle ? undefined : idleSwizzle(source, value);
  if (idle) return setSwizzle(source, idle, swizzle);
  const isType = node.kind === 'name' && !isMade;
  return [...wrap(source, [value, value], swizzle, { isType, inner }), ...deducedAsAuto(program, value)];
}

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

/** Rewrites the strides of the layout that was written first. */
export function strideEdits(program: Program, root: Root, padding: Padding): Edit[] {
  const { source } = program;
  const first = trailOf(program, root).at(-1);
  const [layout, origin] = first ? [first.layout, first.origin] : [root.tensor.layout, root.origin];
  const node = nodeOf(program, origin);
  const place = source.placeOf(node.span);
  const [shape, stride] = (node.args ?? []).slice(first ? 0 : 1);
  const hasStrides =
    ['Layout', 'make_layout', 'make_tensor'].includes(origin.name) && !(origin.operands[0] instanceof Layout);
  if (!hasStrides || !shape) refuse(`the strides of the layout on ${place} are not written out`);
  const padded = layout instanceof Layout ? paddedLayout(layout, padding) : undefined;
  if (!padded) refuse(`the layout on ${place} has no static stride of ${padding.pitch} to pad`);
  requireSettled(program, node, `the layout on ${place}`);
  const text = strideType(padded.stride, prefixAt(source, node)) + (node.kind === 'call' ? '{}' : '');
  return [stride ? replace(stride.span, text) : insertAfter(shape.span, `, ${text}`)];
}
