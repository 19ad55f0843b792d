import type { Swizzle } from '../../algebra/swizzle.ts';
import { type Node, bareType } from '../../languages/cpp/syntax/walk.ts';
import { encloses } from '../../machine/span.ts';
import type { Origin } from '../../machine/trace.ts';
import { insertAfter, insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { type Level, nodeOf, siteOf, swizzleOrigin, trailOf } from './layout-site.ts';
import { definitionAbove, freshName, statementAfter } from './insertions.ts';
import { swizzleType } from './remap.ts';
import { isTyped, parametersOf, requireAllInstances, requireNotAssumed } from './sizes.ts';
import { type Source, calleeName, startsBefore } from './source.ts';
import { type Program, refuse } from './subject.ts';
import type { Root } from './tensor-roots.ts';

/** `cute::`, unless a `using namespace cute` is in force at the node. */
export function prefixAt(source: Source, node: Node): string {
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

/** Changes the arguments that differ. One that is computed may be right for other instances, and is left alone. */
function setSwizzle(program: Program, node: Node, root: Root, swizzle: Swizzle, old?: Swizzle): Edit[] {
  const { source } = program;
  const args = (node.kind === 'name' && node.args) || [];
  const edits = (['bits', 'base', 'shift'] as const).flatMap((field, i) => {
    const arg = args.at(i);
    if (old?.[field] === swizzle[field] || (swizzle.bits === 0 && i > 0)) return [];
    if (arg && !isTyped(source, arg)) refuse(`the swizzle on ${source.placeOf(node.span)} is computed`);
    return arg
      ? replace(arg.span, String(swizzle[field]))
      : insertAfter(args[args.length - 1].span, `, ${swizzle[field]}`);
  });
  const run = swizzle.bits > 0 ? 2 ** (swizzle.bits + swizzle.base) : 1;
  const call = nodeOf(program, root.origin);
  const isGeneric = isGenericFrom(program, root, trailOf(program, root).at(-1)?.origin ?? root.origin);
  if (!isGeneric || (old && old.bits > 0 && run <= 2 ** (old.bits + old.base))) return edits;
  const holder = source.parentOf(call);
  if (holder?.kind !== 'variable')
    refuse(`the size of the tensor on ${source.placeOf(call.span)} may be another in other instances`);
  const size = `decltype(${prefixAt(source, call)}cosize(${holder.name}.layout()))::value`;
  return [
    ...edits,
    statementAfter(
      source,
      holder,
      `static_assert(${size} % ${run} == 0, "the swizzle moves elements within runs of ${run}");`,
    ),
  ];
}

const SWIZZLED = [
  '// A swizzle needs a size that is a power of two. A layout of any other size stays as it is.',
  'template <int B, int M, int S, class L>',
  '__host__ __device__ constexpr auto NAME(L layout) {',
  '  constexpr int size = cute::cosize_v<L>;',
  '  if constexpr (size >= 1 << (B + M) && (size & (size - 1)) == 0)',
  '    return cute::composition(cute::Swizzle<B, M, S>{}, cute::get_nonswizzle_portion(layout));',
  '  else',
  '    return layout;',
  '}',
];

/** The function that swizzles a layout only at the sizes at which that is safe. A file gets one, above its first layout. */
function guardedSwizzle({ source, names }: Program, site: Node): { name: string; definition: Edit[] } {
  const { file } = site.span;
  // One source may include several headers that were each edited.
  const wanted = /\.(cuh|h|hpp|inl)$/.test(file)
    ? `swizzled_in_${file.replace(/.*[\\/]|\.\w+$/g, '').replace(/\W/g, '_')}`
    : 'swizzled';
  const isOurs = ({ span }: Node): boolean =>
    span.file === file && span.line < site.span.line && source.textOf(span).includes(SWIZZLED[4]);
  const name = [wanted, `${wanted}_`].find((each) => names.functionsNamed(each).some(isOurs));
  if (name) return { name, definition: [] };
  const fresh =
    names.mentionsOf(wanted).length + names.functionsNamed(wanted).length > 0 ? freshName(source, wanted) : wanted;
  const layouts = ['Layout', 'make_layout', 'make_tensor'].flatMap((word) =>
    names.mentionsOf(word).filter(({ span }) => span.file === file),
  );
  return {
    name: fresh,
    definition: [
      definitionAbove(
        source,
        [site, ...layouts],
        SWIZZLED.map((line) => line.replace('NAME', fresh)),
      ),
    ],
  };
}

/** Puts the swizzle on what `first` to `last` give: a layout, its type, or the arguments of `make_layout`. */
function wrap(
  program: Program,
  [first, last]: readonly [Node, Node],
  swizzle: Swizzle,
  form: { isType?: boolean; inner?: string; isGeneric: boolean },
): Edit[] {
  const cute = prefixAt(program.source, first);
  const isUnswizzled = form.inner === 'get_nonswizzle_portion';
  const guarded = form.isGeneric ? guardedSwizzle(program, first) : undefined;
  const [open, close] = form.inner && !(guarded && isUnswizzled) ? [`${cute}${form.inner}(`, ')'] : ['', ''];
  const call =
    (guarded
      ? `${swizzleType(swizzle).replace('Swizzle', guarded.name)}(`
      : `${cute}composition(${cute}${swizzleType(swizzle)}{}, `) + open;
  const edits = form.isType
    ? [insertBefore(first.span, `decltype(${call}`), insertAfter(last.span, `{}${close}))`)]
    : [insertBefore(first.span, call), insertAfter(last.span, `${close})`)];
  return guarded ? [...guarded.definition, ...edits] : edits;
}

/** Whether the sizes of a layout, from the link at `from` inwards, rest on a macro or a template parameter. */
function isGenericFrom(program: Program, root: Root, from: Origin): boolean {
  const origins = [root.origin, ...trailOf(program, root).map(({ origin }) => origin)];
  const nodes = origins.slice(origins.indexOf(from)).flatMap(({ span }) => program.source.nodesAt(span).slice(0, 1));
  const sized = nodes.flatMap((node) =>
    node.kind === 'call' && calleeName(node) === 'make_tensor' ? node.args.slice(1) : [node],
  );
  return sized.some((node) => parametersOf(program, node).length > 0);
}

/** `Layout a = …` deduces a plain layout, and so cannot hold a swizzled one. */
function deducedAsAuto({ source, names }: Program, site: Node): Edit[] {
  return names.mentionsOf('Layout').flatMap((type) => {
    const variable = source.ancestorsOf(type).find(({ kind }) => kind !== 'const' && kind !== 'reference');
    const init = variable?.kind === 'variable' && bareType(variable.type) === type ? variable.init?.args[0] : undefined;
    return init && !type.args && names.ingredientsOf(init).has(site) ? [replace(type.span, 'auto')] : [];
  });
}

function wrapArgument(program: Program, root: Root, swizzle: Swizzle, inner: string | undefined): Edit[] {
  const { source } = program;
  const node = nodeOf(program, root.origin);
  const [first, last] = [node.args?.[1], node.args?.at(-1)];
  if (!first || !last) refuse(`the layout on ${source.placeOf(node.span)} is not written out`);
  const owner = source.ancestorsOf(node).findLast((above) => above.kind === 'function');
  const isGiven = owner?.template && trailOf(program, root).some(({ origin }) => !encloses(owner.span, origin.span));
  if (isGiven && program.names.mentionsOf(owner.name).length > 1)
    refuse(`\`${owner.name}\` is a template that may also be given other layouts`);
  const isWhole = root.origin.operands.length === 2 && root.origin.operands[1] === root.tensor.layout;
  return wrap(program, [first, last], swizzle, {
    inner: isWhole ? inner : 'make_layout',
    isGeneric: isGenericFrom(program, root, root.origin),
  });
}

/** Gives the root this swizzle, in the place of any that it has. */
export function swizzleEdits(program: Program, root: Root, level: Level, swizzle: Swizzle): Edit[] {
  const { source } = program;
  const site = siteOf(program, root, level);
  for (const { origin } of [root, ...trailOf(program, root)])
    for (const node of source.nodesAt(origin.span)) requireNotAssumed(program, node, 'the layout');
  requireAllInstances(program, nodeOf(program, root.origin), 'the tensor', source.nodesAt(site.span).at(0));
  if (site === swizzleOrigin(program, root))
    return setSwizzle(program, nodeOf(program, site), root, swizzle, root.swizzle?.map);
  if (root.swizzle?.onBytes) refuse('the swizzle of its pointer is not written out in this program');
  if (swizzle.bits === 0 && !root.swizzle) return [];
  const inner = root.swizzle && 'get_nonswizzle_portion';
  if (site === root.origin) return wrapArgument(program, root, swizzle, inner);
  const node = nodeOf(program, site);
  const parent = source.parentOf(node);
  const isMade =
    (parent?.kind === 'braces' && parent.type === node) || (parent?.kind === 'call' && parent.callee === node);
  const value = isMade ? parent : node;
  const idle = root.swizzle ? undefined : idleSwizzle(source, value);
  if (idle) return setSwizzle(program, idle, root, swizzle);
  const isType = node.kind === 'name' && !isMade;
  return [
    ...wrap(program, [value, value], swizzle, { isType, inner, isGeneric: isGenericFrom(program, root, site) }),
    ...deducedAsAuto(program, value),
  ];
}
