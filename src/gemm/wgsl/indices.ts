import { coalesce } from '../../algebra/coalesce.ts';
import { format } from '../../algebra/format.ts';
import { valueOf } from '../../algebra/int.ts';
import { type AnyLayout, type Layout, plainPart } from '../../algebra/layout.ts';
import { mode } from '../../algebra/modes.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import { leaves } from '../../algebra/tree.ts';
import { asInt } from '../../algebra/int-tuple.ts';
import { swizzleOf } from '../offsets.ts';
import type { ShaderIndex } from './shader.ts';
import { type Lines, block, plus, times } from './text.ts';

/** The layout's offset at the index `name`, which must be below its size. */
export function offsetText(layout: Layout, name: string): string {
  const { shape, stride } = coalesce(layout);
  const [extents, strides] = [shape, stride].map((tuple) => leaves(tuple).map((leaf) => valueOf(asInt(leaf))));
  let below = 1;
  const terms = extents.map((extent, i) => {
    const quotient = below === 1 ? name : `${name} / ${below}u`;
    below *= extent;
    return times(i === extents.length - 1 ? quotient : `${quotient} % ${extent}u`, strides[i]);
  });
  return plus(...terms);
}

export function swizzleText({ readMask, shift }: Swizzle, name: string): string {
  return `${name} ^ ((${name} & ${readMask}u) ${shift < 0 ? '<<' : '>>'} ${Math.abs(shift)}u)`;
}

/** Writes layouts as WGSL, and remembers which name came from which layout. */
export class Indices {
  readonly all: ShaderIndex[] = [];

  note(name: string, layout: AnyLayout, meaning: string): void {
    this.all.push({ name, layout: format(layout), meaning });
  }

  /** `let name = layout(index)`. */
  value(name: string, layout: Layout, index: string, meaning: string): string {
    this.note(name, layout, meaning);
    return `let ${name} = ${offsetText(layout, index)};`;
  }

  /** `fn name(parameters)`, with one parameter for the whole layout or one for each of its modes. */
  define(name: string, layout: AnyLayout, parameters: readonly string[], meaning: string): Lines {
    const described = `(${parameters.join(', ')}) → ${meaning}`;
    this.note(name, layout, described);
    const [plain, swizzle] = [plainPart(layout), swizzleOf(layout)];
    const sum = plus(
      ...parameters.map((index, i) => offsetText(parameters.length > 1 ? mode(plain, i) : plain, index)),
    );
    return [
      `// ${described}`,
      block(
        `fn ${name}(${parameters.map((parameter) => `${parameter}: u32`).join(', ')}) -> u32`,
        swizzle ? [`let offset = ${sum};`, `return ${swizzleText(swizzle, 'offset')};`] : `return ${sum};`,
      ),
      '',
    ];
  }
}
