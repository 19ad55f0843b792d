import { DEFAULT_SHARED_BYTES, mostSharedBytes } from '../../atoms/capability.ts';
import type { Expr, FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import { type Node, perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { Bounds } from './bounds.ts';
import { extentsOf, isSettled, wasMade, writtenLaunches } from './launches.ts';
import { type Declaration, isExtern, isShared } from './names.ts';
import { requireOwnText } from './sizes.ts';
import { push } from './source.ts';
import { type Program, refuse } from './subject.ts';

// All `extern __shared__` arrays of a kernel start at one address, and its launches give their size.

const storages = perNode(({ names, seen }: Program) => {
  const [byBuffer, atTop] = [new Map<Buffer, Declaration[]>(), new Map<string, Declaration>()];
  for (const declaration of names.declarations.filter(isShared)) {
    if (!declaration.scope) atTop.set(declaration.name, declaration);
    for (const value of seen.valuesOf(declaration))
      if (value instanceof Pointer) push(byBuffer, value.buffer, declaration);
  }
  return { byBuffer, atTop };
});

/** The `__shared__` variable that a buffer was declared as. */
export function storageOf(program: Program, buffer: Buffer): Declaration | undefined {
  const { byBuffer, atTop } = storages(program);
  return byBuffer.get(buffer)?.[0] ?? atTop.get(buffer.name);
}

/** The struct of an array such as that of `SharedMemory<T>`, which a conversion only casts and returns. */
export function wrapperOf({ source }: Program, storage: Declaration): string | undefined {
  const [, fn, struct] = storage.variable ? source.ancestorsOf(storage.variable) : [];
  const isReturned = (use: Node): boolean => {
    const parent = source.parentOf(use);
    return parent?.kind === 'return' || (parent?.kind === 'cast' && isReturned(parent));
  };
  const isWrapper =
    isExtern(storage) && fn?.kind === 'function' && fn.name === 'conversion' && storage.uses.every(isReturned);
  return isWrapper && struct?.kind === 'struct' ? struct.name : undefined;
}

const structsWithViews = perNode(({ names, source }: Program): ReadonlySet<string | undefined> => {
  const views = names.declarations.filter((declaration) => isShared(declaration) && isExtern(declaration));
  return new Set(
    views.flatMap(({ variable }) =>
      variable ? source.ancestorsOf(variable).flatMap((node) => (node.kind === 'struct' ? node.name : [])) : [],
    ),
  );
});

/** The ways by which a kernel comes to its dynamic memory: arrays, and mentions of structs that declare one. */
export function viewsOf(program: Program, kernel: FunctionDecl): (Declaration | Expr)[] {
  const views = new Set<Declaration | Expr>();
  for (const { body } of program.names.reachedFrom(kernel)) {
    walk(body, (node) => {
      if (node.kind !== 'name') return;
      for (const declaration of program.names.meaningsOf(node))
        if (isShared(declaration) && isExtern(declaration)) views.add(declaration);
      if (structsWithViews(program).has(node.name)) views.add(node);
    });
  }
  return [...views];
}

export function kernelsUsing({ names }: Program, { uses }: Declaration): FunctionDecl[] {
  return [...new Set(uses.flatMap((use) => names.kernelsReaching(use)))];
}

export function requireOneView(program: Program, root: Declaration): void {
  for (const kernel of kernelsUsing(program, root)) {
    const [, second] = viewsOf(program, kernel);
    if (second) refuse(`${program.source.placeOf(second.span)} gives a second name to the same dynamic shared memory`);
  }
}

/** The sizes in every launch of the kernels, run or not, and those that `cudaFuncSetAttribute` allows them. */
export function launchSizes(program: Program, kernels: readonly FunctionDecl[]): Expr[] {
  const { source } = program;
  if (kernels.length === 0) refuse('its size is set where the kernel is launched, and the program has no launch');
  return kernels.flatMap((kernel) => {
    const { sites: launches, allowances, other } = writtenLaunches(program, kernel);
    if (other)
      refuse(
        `its size is set where ${kernel.name} is launched, and ${source.placeOf(other)} may launch it in another way`,
      );
    if (launches.length === 0)
      refuse(`its size is set where ${kernel.name} is launched, and the program has no <<<…>>> for that`);
    const sizes = launches.map(
      ({ span, config }) =>
        config.at(2) ?? refuse(`the launch on ${source.placeOf(span)} gives no size of shared memory`),
    );
    return [...sizes, ...allowances];
  });
}

/**
 * Refuses unless each launch still fits once its size has grown, at any input. The run checks the sizes that it shows
 * and that no input changes. A size that an allowance bounds stays below it, since the two grow alike.
 */
export function requireRoomFor(
  program: Program,
  kernels: readonly FunctionDecl[],
  grown: (bytes: number) => number,
): void {
  const { names, source, seen, arch } = program;
  for (const kernel of kernels) {
    const { sites, allowances } = writtenLaunches(program, kernel);
    const extents = sites.flatMap(({ config }) => extentsOf(program, config[1]) ?? []);
    const threads = new Set(sites.length === 1 ? extents.map((extent) => names.of(extent)) : []);
    const declared = Math.max(0, ...seen.launchesOf(kernel.name).map(({ declaredBytes = 0 }) => declaredBytes));
    const limit = (allowances.length > 0 && mostSharedBytes(arch)) || DEFAULT_SHARED_BYTES;
    const sizes =
      allowances.length > 0
        ? allowances.map((size) => ({ size, isMade: sites.every((site) => wasMade(program, kernel, site)) }))
        : sites.flatMap((site) =>
            site.config.slice(2, 3).map((size) => ({ size, isMade: wasMade(program, kernel, site) })),
          );
    for (const { size, isMade } of sizes) {
      const [, most] = new Bounds(program, undefined, { threads }).of(size);
      if (declared + grown(most) > limit && !(isSettled(program, size) && (isMade || most === Infinity)))
        refuse(
          `the size on ${source.placeOf(size.span)} would grow, and could then pass the ${limit} bytes that the launch may have`,
        );
    }
  }
}

/** Refuses a size that a macro writes, since an edit there would change more than it. */
export function writtenSize({ source }: Program, size: Expr): Expr {
  requireOwnText(source, size, 'the size of its shared memory');
  const parent = source.parentOf(size);
  const word = parent?.kind === 'launch' ? '<<' : 'cudaFuncSetAttribute';
  if (!parent || !source.textOf(parent.span).includes(word))
    refuse(`the launch on ${source.placeOf(size.span)} comes from a macro`);
  return size;
}
