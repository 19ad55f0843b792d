import { type Target, requireWhole } from './array-edits.ts';
import { insertAfter, insertBefore } from './edits.ts';
import type { Edit } from './fix.ts';
import { freshName, statementAfter } from './insertions.ts';
import { isExtern, isShared } from './names.ts';
import type { Site } from './pointer.ts';
import { type Remap, changedBits, termText, xorTerms } from './remap.ts';
import { isLiteral, parametersOf } from './sizes.ts';
import { keyOf } from './source.ts';
import { refuse, requireWritten } from './subject.ts';
import { elementTypeOf, lengthsOf } from './type-size.ts';

// An XOR of the finished address is one to one however that address was put together, so it needs no bound on any index.

function sitesOf({ program: { source }, array }: Target): Site[] {
  const { variable } = array.holders[0].declaration;
  const found = array.uses.flatMap(({ sinks }) =>
    sinks.map(({ node, sites, moves, leading }) => {
      const site = sites.findLast((each) => source.isAlone(each.node));
      const place = source.placeOf(node.span);
      if (leading) refuse(`wmma on ${place} reads whole rows, so it can follow padding but no swizzle`);
      const isInSight =
        site?.moves === moves.length &&
        variable &&
        source.functionOf(variable) &&
        source.functionOf(site.node) === source.functionOf(variable) &&
        source.ancestorsOf(site.node).every((above) => above.kind !== 'lambda' || above.defaultCapture);
      return isInSight ? site : refuse(`the address on ${place} is finished in a macro or in another function`);
    }),
  );
  return [...new Map(found.map((site) => [keyOf(site.node.span), site])).values()];
}

/** Swizzles each address where it reaches memory, as an offset in bytes from the start of the array. */
export function addressEdits(target: Target, remap: Remap): Edit[] {
  const { program, array, rooms } = target;
  const { source } = program;
  const { declaration: root } = array.holders[0];
  const sites = sitesOf(target);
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
  const scope = source.functionOf(root.variable) ?? root.variable;
  const [offset, address, pointer, element] = ['offset', 'address', 'pointer', 'at'].map((word) => {
    const name = `${root.name}_${word}`;
    return source.textOf(scope.span).includes(name) ? freshName(source, name) : name;
  });
  const [base, start] = [`(char*)${root.name}`, `unsigned(__cvta_generic_to_shared(${root.name}))`];
  const nameOf = ({ strides, isInteger }: Site): string =>
    isInteger ? address : strides.length > 0 ? pointer : element;
  const bodies = new Map([
    [address, `(auto a) -> decltype(a) { return ${start} + ${offset}(a - ${start}); }`],
    [pointer, `(auto* p) { return (decltype(p))(${base} + ${offset}((char*)p - ${base})); }`],
    [element, `(auto& e) -> auto& { return *(decltype(&e))(${base} + ${offset}((char*)&e - ${base})); }`],
  ]);
  const definitions = [
    `auto ${offset} = [&](unsigned i) { return ${isGuarded ? `sizeof(${root.name}) % ${run} ? i : ` : ''}${xor}; };`,
    ...[...new Set(sites.map(nameOf))].map((name) => `auto ${name} = [&]${bodies.get(name)};`),
  ];
  const { variable } = root;
  return [
    ...definitions.map((text) => statementAfter(source, variable, text)),
    ...sites.flatMap((site) => {
      const span = source.balanced(site.node.span);
      return [insertBefore(span, `${nameOf(site)}(`), insertAfter(span, ')')];
    }),
    ...(isSized ? [] : rooms[0].roundUp(run / bytes)),
  ];
}
