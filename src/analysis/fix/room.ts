import type { Expr, FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import type { NamedArray } from './array.ts';
import { kernelsUsing, launchSizes, requireRoomFor, writtenSize } from './dynamic.ts';
import type { Edit } from './fix.ts';
import { statementAfter } from './insertions.ts';
import { isExtern } from './names.ts';
import type { Area } from './parts.ts';
import {
  certainFactor,
  factor,
  increased,
  isConstant,
  isLiteral,
  paddedSize,
  parametersOf,
  requireAllInstances,
  requireOwnText,
  roundedUp,
  withPadding,
} from './sizes.ts';
import { type Program, refuse } from './subject.ts';
import { elementTypeOf, lengthsOf } from './type-size.ts';

export function requireUnmeasured({ source }: Program, { sizes: [size] }: NamedArray): void {
  if (size) refuse(`${source.placeOf(size.span)} takes the size or the type of the array, which would change`);
}

/** The memory that an array has, and the edits that keep its elements inside that at every size. */
export class Room {
  constructor(
    private readonly program: Program,
    private readonly array: NamedArray,
    private readonly area: Area,
    /** The bits of an element of the storage. */
    private readonly storageBits: number,
    /** Set if the launches give its size. */
    readonly isDynamic: boolean,
    /** Set if the search did not look at this array, whose size may then be any. */
    private readonly isUnsearched = false,
  ) {}

  /** Whether no other array has a part of its storage. */
  get isAlone(): boolean {
    return this.area.parts.length === 1;
  }

  private get kernels(): FunctionDecl[] {
    const { storage, root } = this.area;
    return kernelsUsing(this.program, isExtern(storage) ? storage : root);
  }

  /** The sizes that end the storage, and the bits that they count in. */
  private ends(): { readonly sizes: Expr[]; readonly bits: number } {
    const { storage } = this.area;
    if (this.isDynamic) return { sizes: launchSizes(this.program, this.kernels), bits: 8 };
    const [length, ...inner] = lengthsOf(storage.type);
    if (!length || inner.length > 0) refuse(`the size of \`${storage.name}\` is not one length that could grow`);
    return { sizes: [length], bits: this.storageBits };
  }

  private written(size: Expr): Expr {
    requireUnmeasured(this.program, this.array);
    if (this.isDynamic) return writtenSize(this.program, size);
    requireOwnText(this.program.source, size, `the length of \`${this.area.storage.name}\``);
    this.requireMayGrow();
    return size;
  }

  private requireMayGrow(): void {
    const { program, array, area } = this;
    const { name, type } = area.storage;
    for (const length of lengthsOf(type))
      if (length) requireAllInstances(program, length, `the size of \`${name}\`, which may not pass 48 KiB,`);
    for (const { type: struct, storage } of array.field?.casts ?? []) {
      const sizes = isExtern(storage) ? launchSizes(program, kernelsUsing(program, storage)) : lengthsOf(storage.type);
      const fixed = sizes.find((size) => size && !program.names.mentionedBy(size).has(struct));
      if (fixed)
        refuse(
          `\`${struct}\` would grow, and the size on ${program.source.placeOf(fixed.span)} does not follow from it`,
        );
    }
  }

  /** Makes the array a whole number of runs of `elements`, within which an XOR moves them. */
  roundUp(elements: number): Edit[] {
    const { program, area } = this;
    const { source } = program;
    // Launches count bytes, and another instance may have elements as wide as a vector.
    const isGeneric =
      this.isDynamic && area.root.type && parametersOf(program, elementTypeOf(area.root.type)).length > 0;
    const runBits = elements * (isGeneric ? 128 : this.array.element.bits);
    const next = area.parts.at(area.parts.indexOf(area) + 1);
    const isWhole = (size: Expr, bits: number): boolean => (certainFactor(program, size) * bits) % runBits === 0;
    if (next) {
      const own = next.offsets.filter((offset) => !area.offsets.includes(offset));
      const open = [...own, ...area.offsets.filter((offset) => !next.offsets.includes(offset))].filter(
        ({ size, bits }) => !isWhole(size, bits),
      );
      const { variable } = next.root;
      return open.map(({ size, bits }) => {
        if (!variable || !isConstant(program, size))
          refuse(`the end of \`${area.root.name}\` is not known at compile time (${source.placeOf(size.span)})`);
        requireAllInstances(program, size, `the end of \`${area.root.name}\``);
        const message = `the swizzle of ${area.root.name} moves elements within runs of ${elements}`;
        return statementAfter(
          source,
          variable,
          `static_assert(${factor(source, size)} % ${runBits / bits} == 0, "${message}");`,
        );
      });
    }
    const { sizes, bits } = this.ends();
    const startsWhole = area.offsets.every((offset) => isWhole(offset.size, offset.bits));
    // The search has already kept the map inside a length that is a plain number.
    if (
      !this.isDynamic &&
      !this.isUnsearched &&
      [...sizes, ...area.offsets.map(({ size }) => size)].every((size) => isLiteral(program, size))
    )
      return [];
    const step = Math.ceil(runBits / bits);
    // The limits of shared memory are whole runs, so rounding up passes one only beside static memory that is not.
    const mayPass = (): boolean =>
      !startsWhole ||
      (sizes.some((size) => !isWhole(size, bits)) &&
        this.kernels.some(({ name }) =>
          program.seen.launchesOf(name).some(({ declaredBytes = 0 }) => declaredBytes % step !== 0),
        ));
    if (this.isDynamic && mayPass()) requireRoomFor(program, this.kernels, (bytes) => bytes + step);
    if (!startsWhole) return sizes.map((size) => increased(source, this.written(size), step));
    return sizes.filter((size) => !isWhole(size, bits)).map((size) => roundedUp(source, this.written(size), step));
  }

  /** Makes room for `pad` elements after every `pitch`, unless the array's own rows give it. */
  pad(pitch: number | string, pad: number): Edit[] {
    const { area, array } = this;
    const { root, storage, parts } = area;
    const isSized = root === storage && !this.isDynamic && array.holders[0].strides.length > 1;
    if (parts.length > 0 && area !== parts.at(-1))
      refuse(`other arrays follow \`${root.name}\` in \`${storage.name}\`, and would have to move`);
    return this.padRows(isSized, pitch, pad, false);
  }

  /** The same where the parts that follow move by themselves. `isGlobal` says that the host can name the pitch. */
  padRows(isSized: boolean, pitch: number | string, pad: number, isGlobal: boolean): Edit[] {
    const { program, area, array } = this;
    const { root, storage } = area;
    if (isSized) {
      this.requireMayGrow();
      return [];
    }
    if (typeof pitch === 'string' && !isGlobal && (this.isDynamic || root !== storage))
      refuse(`\`${storage.name}\` would have to grow by an amount that depends on \`${pitch}\``);
    const { sizes, bits } = this.ends();
    // `size / pitch` counts at least as many rows as there are, if the size counts elements or anything smaller.
    if (bits > array.element.bits)
      refuse(`\`${storage.name}\` is measured in larger units than the elements of \`${root.name}\``);
    if (this.isDynamic) requireRoomFor(program, this.kernels, paddedSize(pitch, pad));
    return sizes.map((size) => withPadding(program.source, this.written(size), pitch, pad));
  }
}
