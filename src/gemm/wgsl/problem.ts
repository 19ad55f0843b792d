import { Layout } from '../../algebra/layout.ts';
import { type ElementName, elementType } from '../element.ts';
import { PlanError } from '../layouts.ts';
import { INPUTS, type Input, type Plan, ROW_MODE, tileCounts } from '../plan.ts';
import type { Indices } from './indices.ts';
import { BINDINGS } from './shader.ts';
import { type Lines, block } from './text.ts';

// What every shader says about the problem. A and B are stored in their own formats. C is stored as f32, rounded to
// its type, so that no two threads write to one word.

/** The value of the lowest bits of `bits`; the others are zero. */
const DECODINGS: Partial<Record<ElementName, string>> = {
  f32: 'bitcast<f32>(bits)',
  tf32: 'bitcast<f32>(bits)',
  f16: 'unpack2x16float(bits).x',
  bf16: 'bitcast<f32>(bits << 16u)',
  e5m2: 'unpack2x16float(bits << 8u).x',
  // Moved into an f16, whose exponent's bias is 8 more.
  e4m3: 'unpack2x16float(((bits & 128u) << 8u) | ((bits & 127u) << 7u)).x * 256.0',
  s8: 'f32(bitcast<i32>(bits << 24u) >> 24u)',
  u8: 'f32(bits)',
  s32: 'f32(bitcast<i32>(bits))',
};

const ROUNDINGS: Partial<Record<ElementName, string>> = {
  f32: 'x',
  f16: 'quantizeToF16(x)',
  bf16: 'bitcast<f32>((bitcast<u32>(x) + 0x7fffu + ((bitcast<u32>(x) >> 16u) & 1u)) & 0xffff0000u)',
  s32: 'trunc(x)',
};

export function requireWebGpuTypes(plan: Plan): void {
  for (const input of INPUTS)
    if (!DECODINGS[plan[input].type]) throw new PlanError(`${input}.type`, `WebGPU has no ${plan[input].type}`);
  for (const [field, type] of Object.entries({ 'c.type': plan.c.type, 'mma.accumulator': plan.mma.accumulator }))
    if (!ROUNDINGS[type])
      throw new PlanError(field, `the shaders give ${Object.keys(ROUNDINGS).join(', ')}, and not ${type}`);
}

export function roundingFunction(name: string, type: ElementName): Lines {
  return [`fn ${name}(x: f32) -> f32 { return ${ROUNDINGS[type]}; }`, ''];
}

export function decodeFunction(plan: Plan, input: Input): Lines {
  return [`fn decode_${input}(bits: u32) -> f32 { return ${DECODINGS[plan[input].type]}; }`, ''];
}

/** The bits of element `index` of an array of words, which `word` reads. */
export function bitsText(type: ElementName, index: string, word: (at: string) => string): string {
  const { bits } = elementType(type);
  return bits === 32
    ? word(index)
    : `extractBits(${word(`${index} / ${32 / bits}u`)}, ${index} % ${32 / bits}u * ${bits}u, ${bits}u)`;
}

/** (row, column) → element of A, B or C. */
export function globalLayout(plan: Plan, operand: Input | 'c'): Layout {
  const [m, n, k] = plan.problem;
  const [rows, columns] = operand === 'c' ? [m, n] : [plan.problem[ROW_MODE[operand]], k];
  const { major } = plan[operand];
  return new Layout([rows, columns], major === 'k' || major === 'n' ? [columns, 1] : [1, rows]);
}

export function globalIndex(plan: Plan, operand: Input | 'c', indices: Indices): Lines {
  const parameters = { a: ['m', 'k'], b: ['n', 'k'], c: ['m', 'n'] }[operand];
  return indices.define(
    `${operand}_global`,
    globalLayout(plan, operand),
    parameters,
    `element of ${operand.toUpperCase()}`,
  );
}

export function binding(name: keyof typeof BINDINGS, type: string): string {
  const space = name === 'launch' ? 'uniform' : name === 'a' || name === 'b' ? 'storage, read' : 'storage, read_write';
  return `@group(0) @binding(${BINDINGS[name]}) var<${space}> ${name}: ${type};`;
}

/** The sizes, and `corner(block)`: the first row and column of a block's tile of C. */
export function problemConstants(plan: Plan): Lines {
  const [down, across] = tileCounts(plan);
  const band = Math.min(plan.raster, down);
  return [
    [...'MNK'].map((name, i) => `const ${name} = ${plan.problem[i]}u;`),
    `const ALPHA = f32(${Math.fround(plan.alpha)});`,
    `const BETA = f32(${Math.fround(plan.beta)});`,
    '',
    '// A dispatch starts at block `first`. A faithful shader records what block `watched` does.',
    'struct Launch { first: u32, watched: u32 }',
    binding('launch', 'Launch'),
    '',
    `// Blocks go down a band of ${band} of the ${down}×${across} tiles, and then across.`,
    block(
      'fn corner(block: u32) -> vec2u',
      `let top = block / ${band * across}u * ${band}u;`,
      `let height = ${down % band === 0 ? `${band}u` : `min(${band}u, ${down}u - top)`};`,
      `let within = block % ${band * across}u;`,
      `return vec2u(top + within % height, within / height) * vec2u(${plan.tile[0]}u, ${plan.tile[1]}u);`,
    ),
    '',
  ];
}

/** `put(m, n, sum)` finishes one element of C, unless it lies past the edge. */
export function putFunction(plan: Plan, indices: Indices): Lines {
  return [
    globalIndex(plan, 'c', indices),
    roundingFunction('round_c', plan.c.type),
    block(
      'fn put(m: u32, n: u32, sum: f32)',
      block(
        'if (m < M && n < N)',
        'let at = c_global(m, n);',
        `c[at] = round_c(ALPHA * sum${plan.beta === 0 ? '' : ' + BETA * c[at]'});`,
      ),
    ),
    '',
  ];
}

/** Whether the tiles leave no ragged edge of C, and need no rounding, so that C can be stored in wide pieces. */
export function storesWhole({ problem, tile, c }: Plan): boolean {
  return problem[0] % tile[0] === 0 && problem[1] % tile[1] === 0 && c.type === 'f32';
}
