import { fixedNames, librarySyntax } from '../../languages/cpp/builtins/names.ts';
import { type Node, mentionedNames } from '../../languages/cpp/syntax/walk.ts';
import { cuteFunctions } from '../../cute/table.ts';
import { Unknown } from '../../machine/value.ts';
import type { Declaration, Names } from './names.ts';
import { type NodeOf, type Source, calleeName, isZero } from './source.ts';

/** Where an address goes, read off the syntax so that it covers code that did not run. */
export interface Flow {
  /** Code that gets it, and whose accesses the run cannot see. */
  unseen?: Node;
  /** Such code that is wgmma, tcgen05 or TMA, which know only the hardware's swizzle modes. */
  hardware?: Node;
  /** Arithmetic on it, which reaches other elements. */
  moved?: Node;
}

const HARDWARE = /wgmma|tcgen05|\.bulk|_bulk|(?<![a-z])(tma|gmma|umma)(?![a-z])|\bSM(9\d|1\d\d)_/i;
/** TMA is followed, but its copies are not among the accesses that an edit is checked on. */
const TMA = /(?<![a-z])tma(?![a-z])/i;
const TOUCHES_ONE_PLACE = /^(atomic[A-Z]\w*|__pipeline_memcpy_async)$/;
const CONVERTS = /^(__cvta_generic_to_shared|cast_smem_ptr_to_uint)$/;
const GIVES_NO_ADDRESS = /^(size|cosize|rank|depth|shape|stride|layout|print\w*|copy\w*|gemm)$|fragment|_like$/;
const SEEN_PTX = /\b(ld|st|ldmatrix|stmatrix|cp\.async\.c[ag]|cvta|atom|red)\./;
const ARITHMETIC: readonly string[] = ['+', '-', '*', '/', '&', '|', '^', '<<', '>>'];

/** Follows the values of `seeds`, which are pointers, tensors or addresses as integers. */
export function follow(source: Source, names: Names, seeds: readonly Node[]): Flow {
  const flow: Flow = {};
  const reached = new Set(seeds);
  // A function that returns the address that it is given returns it only to the calls that gave it.
  const [entered, returning] = [new Set<Node>(), new Set<Node>()];
  const reach = (node: Node): void => void reached.add(node);
  const hold = (declaration: Declaration | undefined): void => declaration?.uses.forEach(reach);

  function lose(node: Node, description: string): void {
    flow.unseen ??= node;
    if (HARDWARE.test(description)) flow.hardware ??= node;
  }

  /** An element is a value, unless its address is taken again. */
  function element(node: Node): void {
    const parent = source.parentOf(node);
    if (parent?.kind === 'unary' && parent.op === '&') reach(parent);
    else if ((parent?.kind === 'index' || parent?.kind === 'member') && parent.object === node) element(parent);
  }

  /** Why an object or an argument of the call, such as an atom, is unknown. */
  function unknownPart(call: NodeOf<'call'>): string | undefined {
    const root = (node: Node): Node =>
      node.kind === 'member' ? root(node.object) : node.kind === 'call' ? root(node.callee) : node;
    const values = [call.callee, ...call.args].flatMap((part) => {
      const declaration = names.of(root(part));
      return declaration ? names.valuesOf(declaration) : [];
    });
    return values.find((value): value is Unknown => value instanceof Unknown && !value.type)?.reason;
  }

  function pass(call: NodeOf<'call'>, argument: Node): void {
    const name = calleeName(call);
    if (TOUCHES_ONE_PLACE.test(name)) return;
    const targets = names.targetsOf(call);
    if (targets.some((fn) => returning.has(fn))) reach(call);
    if (targets.length > 0) {
      entered.add(call);
      return names.parametersFor(call, argument).forEach(hold);
    }
    if (CONVERTS.test(name) || call.callee.kind === 'fundamental' || librarySyntax.isType(name)) return reach(call);
    const known = cuteFunctions.has(name) || cuteFunctions.has(`.${name}`) || fixedNames().has(name);
    const reason = unknownPart(call);
    const mentioned = [name, ...mentionedNames(call)].join(' ');
    const isUnseen = !known || reason !== undefined || /^mem(cpy|set|move)/.test(name);
    if (isUnseen || TMA.test(mentioned)) lose(call, `${mentioned} ${reason ?? ''}`);
    else if (!GIVES_NO_ADDRESS.test(name)) reach(call);
  }

  function step(node: Node, parent: Node): void {
    switch (parent.kind) {
      case 'cast':
      case 'braces':
      case 'expand':
      case 'conditional':
        return reach(parent);
      case 'unary':
        return parent.op === '*' ? element(parent) : reach(parent);
      case 'binary':
        if (!ARITHMETIC.includes(parent.op)) return;
        flow.moved ??= parent;
        return reach(parent);
      case 'increment':
        flow.moved ??= parent;
        return reach(parent);
      case 'index':
        if (parent.object !== node) return;
        if (!isZero(parent.index)) flow.moved ??= parent;
        return element(parent);
      case 'member':
        return GIVES_NO_ADDRESS.test(parent.name) ? undefined : parent.arrow ? element(parent) : reach(parent);
      case 'call':
        if (parent.callee !== node) return pass(parent, node);
        return node.kind === 'member' || mentionedNames(parent.args).has('_') ? reach(parent) : element(parent);
      case 'variable':
        return hold(names.at(parent.nameSpan));
      case 'bindings':
        return parent.names.forEach(({ span }) => hold(names.at(span)));
      case 'assign': {
        if (parent.op) flow.moved ??= parent;
        if (parent.target === node) return;
        const target = names.of(parent.target);
        if (target) return hold(target);
        const array = parent.target.kind === 'index' ? names.of(parent.target.object) : undefined;
        return array ? array.uses.forEach((use) => reach(source.parentOf(use) ?? use)) : lose(parent, '');
      }
      case 'return': {
        const fn = source.ancestorsOf(parent).find((above) => above.kind === 'function');
        const calls = fn ? names.callsOf(fn) : [];
        const own = calls.filter((call) => entered.has(call));
        if (fn) returning.add(fn);
        return (own.length > 0 ? own : calls).forEach(reach);
      }
      case 'asm':
        if (parent.outputs.some(({ value }) => value === node)) return;
        if (HARDWARE.test(parent.text) || !SEEN_PTX.test(parent.text)) return lose(parent, parent.text);
        if (/\[[^\]]*\+|\b(add|mad|xor)\./.test(parent.text)) flow.moved ??= parent;
        if (/\bcvta\./.test(parent.text)) parent.outputs.forEach(({ value }) => hold(names.of(value)));
    }
  }

  for (const node of reached) {
    const parent = source.parentOf(node);
    if (parent) step(node, parent);
  }
  return flow;
}

/** Why no edit can be checked, if the memory reaches code whose accesses are not seen. */
export function whyUnseen(source: Source, { unseen, hardware }: Flow): string | undefined {
  if (hardware)
    return `${source.placeOf(hardware.span)} hands this memory to wgmma, tcgen05 or TMA, whose descriptor must name the same mode`;
  return unseen && `${source.placeOf(unseen.span)} hands this memory to code whose accesses are not known`;
}
