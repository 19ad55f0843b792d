import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { carriersOf } from './carriers.ts';
import { isShared } from './names.ts';
import { calleeName } from './source.ts';
import type { Program } from './subject.ts';

/** Where a size goes that an edit changes, such as a layout's cosize or the `sizeof` of a struct. */
export interface SizeFlow {
  /** Whether it gives an array its length, or a launch its shared memory. */
  readonly isAllocated: boolean;
  /** A use for which another number would be another result. */
  readonly stray?: Node;
}

/** The size may allocate shared memory, say where the next part of that starts, or be checked against a limit. */
export function flowOfSize(program: Program, start: Node): SizeFlow {
  const { source, names } = program;
  const reached = new Set([start]);
  let isAllocated = false;
  for (const node of reached) {
    const parent = source.parentOf(node);
    if (!parent) continue;
    const name = parent.kind === 'call' ? calleeName(parent) : 'name' in parent ? (parent.name ?? '') : '';
    const allocates =
      parent.kind === 'array' ||
      (parent.kind === 'launch' && parent.config[2] === node) ||
      (parent.kind === 'name' && /^(array(_aligned)?|Array(Engine)?)$/.test(name)) ||
      (parent.kind === 'call' && name === 'cudaFuncSetAttribute');
    const base = parent.kind === 'index' ? parent.object : parent.kind === 'binary' ? parent.left : node;
    const isOffset =
      base !== node && [...names.ingredientsOf(base)].some((part) => names.meaningsOf(part).some(isShared));
    const isChecked =
      (parent.kind === 'if' && names.kernelsReaching(parent).length === 0) || /^(assert|print)$/.test(name);
    isAllocated ||= allocates;
    if (allocates || isOffset || isChecked) continue;
    const isComputed =
      ['binary', 'conditional', 'cast'].includes(parent.kind) || /^(max|min|round_up|value|int|size_t)$/.test(name);
    const next = isComputed ? [parent] : carriersOf(program, node);
    if (!next) return { isAllocated, stray: parent };
    for (const each of next) reached.add(each);
  }
  return { isAllocated };
}
