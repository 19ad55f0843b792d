import { type Target, requireWhole } from './array-edits.ts';
import { isOnlyCalled, requireEditable } from './callers.ts';
import { insertAfter, insertBefore } from './edits.ts';
import type { Edit } from './fix.ts';
import { definitionAbove, freshName, globalName, statementAfter } from './insertions.ts';
import { isExtern, isShared } from './names.ts';
import type { HelperSite, Sink, Site } from './pointer.ts';
import { type Remap, changedBits, termText, xorTerms } from './remap.ts';
import { isLiteral, parametersOf } from './sizes.ts';
import { keyOf } from './source.ts';
import { refuse, requireWritten } from './subject.ts';
import { elementTypeOf, lengthsOf } from './type-size.ts';

// An XOR of the finished address is one to one however that address was put together, so it needs no bound on any index.

/** Refuses unless every call that leads to the site gives it this array. `paths` has the ways by which the array comes there. */
function requireOwn({ program, array }: Target, paths: readonly HelperSite[]): void {
  const { source, names } = program;
  const entries = paths.flatMap((path) => path.entries);
  for (const param of new Set(entries.map((entry) => entry.param))) {
    const { scope: fn } = param;
    if (
      fn?.kind !== 'function' ||
      !isOnlyCalled(program, fn) ||
      fn.specifiers.some((word) => /host|constexpr/.test(word))
    )
      refuse(`the function on ${source.placeOf(param.span)} may be called in ways that cannot be followed`);
    const other = names
      .callsOf(fn)
      .find((call) => !entries.some((entry) => entry.call === call && entry.param === param));
    if (other) refuse(`${source.placeOf(other.span)} gives other memory to a function that would have to change`);
    requireEditable(program, fn, array.holders[0].declaration.span.file);
  }
}

/** Where each address is finished, and whether all of those are in sight of the array. A helper can find the start of dynamic memory too. */
function sitesOf(target: Target): { readonly sites: Site[]; readonly isLocal: boolean } {
  const { source } = target.program;
  const { declaration: root } = target.array.holders[0];
  const sinks = target.array.uses.flatMap((use) => use.sinks);
  const kernel = root.variable && source.functionOf(root.variable);
  const isInSight = ({ node }: Site): boolean =>
    kernel !== undefined &&
    source.functionOf(node) === kernel &&
    source.ancestorsOf(node).every((above) => above.kind !== 'lambda' || above.defaultCapture);
  const unfinished = ({ node }: Sink): never =>
    refuse(`the address on ${source.placeOf(node.span)} is finished in a macro or in another function`);
  const found = sinks.map((sink) => {
    if (sink.leading)
      refuse(`wmma on ${source.placeOf(sink.node.span)} reads whole rows, so it can follow padding but no swizzle`);
    const site = [sink.sites, sink.helperSites]
      .map((sites) => sites.findLast((each) => source.isAlone(each.node)))
      .find((each) => each?.moves === sink.moves.length);
    const isLocal = site !== undefined && sink.sites.includes(site) && isInSight(site);
    return site && (isLocal || (isExtern(root) && kernel)) ? { site, isLocal } : unfinished(sink);
  });
  const byPlace = new Map(found.map(({ site }) => [keyOf(site.node.span), site]));
  const nodes = new Set(found.map(({ site }) => site.node));
  // An address that is used as it comes and also with an offset would be swizzled twice.
  for (const sink of sinks)
    if ([...sink.sites, ...sink.helperSites].filter(({ node }) => nodes.has(node)).length > 1) unfinished(sink);
  const inHelpers = sinks.flatMap(({ helperSites }) => helperSites);
  for (const node of nodes)
    requireOwn(
      target,
      inHelpers.filter((site) => site.node === node),
    );
  return { sites: [...byPlace.values()], isLocal: found.every(({ isLocal }) => isLocal) };
}

/** Swizzles each address where it reaches memory, as an offset in bytes from the start of the array. */
export function addressEdits(target: Target, remap: Remap): Edit[] {
  const { program, array, rooms } = target;
  const { source } = program;
  const { declaration: root } = array.holders[0];
  const { sites, isLocal } = sitesOf(target);
  const bytes = array.element.bits / 8;
  const changed = changedBits(remap) * bytes;
  if (!root.variable || !root.type || !Number.isInteger(Math.log2(bytes)) || bytes < 1)
    refuse(`the elements of \`${root.name}\` do not divide a row of banks`);
  requireWhole(target, changedBits(remap));
  requireWritten(source, root.span, root.name, 'the declaration');
  if (changed % 16 !== 0 && parametersOf(program, elementTypeOf(root.type)).length > 0)
    refuse(`its elements may be wider for another \`${array.element.type}\``);

  const run = 2 ** (32 - Math.clz32(changed));
  const isSized = isShared(root) && !isExtern(root) && rooms[0].isAlone;
  const isFixed = lengthsOf(root.type).every((length) => length && isLiteral(program, length));
  const xor = ['i', ...xorTerms(remap).map(({ shift, mask }) => termText('i', { shift, mask: mask * bytes }))].join(
    ' ^ ',
  );
  const isGuarded = isSized && !(isFixed && parametersOf(program, root.type).length === 0);
  const { variable } = root;
  const scope = source.functionOf(variable) ?? variable;
  const [offset, address, pointer, memory] = ['offset', 'address', 'at', 'start'].map((word) => {
    const name = `${root.name}_${word}`;
    if (!isLocal) return globalName(program, variable, name);
    return source.textOf(scope.span).includes(name) ? freshName(source, name) : name;
  });
  const first = isLocal ? root.name : memory;
  const [base, start] = [`(char*)${first}`, `unsigned(__cvta_generic_to_shared(${first}))`];
  const nameOf = ({ isInteger }: Site): string => (isInteger ? address : pointer);
  const param = first === 'p' ? 'q' : 'p';
  const bodies = [
    [address, '', `${start} + ${offset}(${param} - ${start})`],
    [pointer, '*', `(decltype(${param}))(${base} + ${offset}((char*)${param} - ${base}))`],
  ];
  const functions = bodies
    .filter(([name]) => sites.some((site) => nameOf(site) === name))
    .map(([name, star, value]) =>
      isLocal
        ? `auto ${name} = [&](auto${star} ${param}) -> decltype(${param}) { return ${value}; };`
        : `template <class T> __device__ T${star} ${name}(T${star} ${param}) { return ${value}; }`,
    );
  const body = `(unsigned i) { return ${isGuarded ? `sizeof(${root.name}) % ${run} ? i : ` : ''}${xor}; }`;
  const definitions = isLocal
    ? [`auto ${offset} = [&]${body};`, ...functions].map((text) => statementAfter(source, variable, text))
    : [
        definitionAbove(
          source,
          sites.map(({ node }) => node),
          [`extern __shared__ char ${memory}[];`, `__device__ constexpr unsigned ${offset}${body}`, ...functions],
          root.span.file,
        ),
      ];
  return [
    ...definitions,
    ...sites.flatMap((site) => {
      const { node } = site;
      const isDereference = node.kind === 'unary' && node.op === '*' && source.isAlone(node.operand);
      const span = source.balanced((isDereference ? node.operand : node).span);
      if (site.strides.length > 0 || isDereference)
        return [insertBefore(span, `${nameOf(site)}(`), insertAfter(span, ')')];
      // A postfix operator binds tighter than the `*`, and after a `/` it would start a comment.
      const parent = source.parentOf(site.node);
      const isEnclosed =
        source.around(span)[0]?.text === '/' ||
        parent?.kind === 'increment' ||
        (parent && 'object' in parent && parent.object === site.node) ||
        program.names.isCallee(site.node);
      return [insertBefore(span, `${isEnclosed ? '(' : ''}*${pointer}(&`), insertAfter(span, isEnclosed ? '))' : ')')];
    }),
    ...(isSized ? [] : rooms[0].roundUp(run / bytes)),
  ];
}
