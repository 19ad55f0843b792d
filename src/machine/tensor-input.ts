import { CuteError } from '../algebra/error.ts';
import { typeSpelled } from '../numerics/data-type.ts';
import type { ScalarType } from '../numerics/scalar-type.ts';

/** An input such as `f16[4096,4096]`, `f16[64,32]:[1,64]`, `i32[2,2]{0,1,2,3}` or `[0,1,2,3]`, in any language. */
export interface TensorInput {
  /** Absent where only the contents are given. The parameter's own type then counts. */
  readonly type?: ScalarType;
  readonly shape: readonly number[];
  /** In elements. Row-major, unless they are given. */
  readonly strides: readonly number[];
  /** In the order of memory. */
  readonly contents?: readonly number[];
}

const TYPED = /^([A-Za-z_][\w.:]*)\s*\[([^\]]*)\](?:\s*:\s*\[([^\]]*)\])?(?:\s*\{([^}]*)\})?$/;
const CONTENTS = /^(?:\[([-+\d\s.,e]+)\]|\{([-+\d\s.,e]+)\})$/;

const MOST_CONTENTS = 65_536;

function numbers(list: string): number[] {
  return list.split(',').map((word) => {
    if (word.trim() === '' || Number.isNaN(Number(word))) throw new CuteError(`"${word.trim()}" is not a number`);
    return Number(word);
  });
}

function wholeNumbers(list: string, what: string, least: number): number[] {
  const found = numbers(list);
  if (found.some((n) => !Number.isSafeInteger(n) || n < least))
    throw new CuteError(`${what} are whole numbers of at least ${least}, and these are [${list}]`);
  return found;
}

function contentsOf(list: string): number[] {
  const found = numbers(list);
  if (found.length > MOST_CONTENTS) throw new CuteError(`at most ${MOST_CONTENTS} elements can be given`);
  return found;
}

/** How many elements of memory the tensor spans. */
export function spanOfTensor({ shape, strides }: TensorInput): number {
  return shape.reduce((last, extent, i) => last + (extent - 1) * strides[i], 1);
}

/** Undefined if the text is something else. Throws a CuteError if it is meant as a tensor, and is wrong. */
export function parseTensorInput(text: string): TensorInput | undefined {
  const bare = CONTENTS.exec(text.trim());
  if (bare) {
    const contents = contentsOf(bare[1] ?? bare[2]);
    return { shape: [contents.length], strides: [1], contents };
  }
  const match: readonly (string | undefined)[] = TYPED.exec(text.trim()) ?? [];
  const [, name = '', extents = '', steps, list] = match;
  const type = typeSpelled(name.replace(/^i(\d+)$/, 's$1').replace(/^fp(\d+)$/, 'f$1'));
  if (!type) return undefined;
  const shape = wholeNumbers(extents, 'sizes', 1);
  const strides =
    steps === undefined
      ? shape.map((_, i) => shape.slice(i + 1).reduce((a, b) => a * b, 1))
      : wholeNumbers(steps, 'strides', 0);
  if (strides.length !== shape.length)
    throw new CuteError(`it has ${shape.length} sizes and ${strides.length} strides`);
  const tensor = { type, shape, strides, contents: list === undefined ? undefined : contentsOf(list) };
  if (tensor.contents && tensor.contents.length !== spanOfTensor(tensor))
    throw new CuteError(`it has ${spanOfTensor(tensor)} elements, and ${tensor.contents.length} are given`);
  return tensor;
}
