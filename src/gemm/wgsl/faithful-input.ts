import { rightInverse } from '../../algebra/inverse.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { PlanLayouts } from '../layouts.ts';
import { extentOf } from '../offsets.ts';
import { type Partitions, valuesIn } from '../partitions.ts';
import { type Input, type Plan, ROW_MODE } from '../plan.ts';
import { type Hop, type Section, smemElements } from '../record.ts';
import type { Indices } from './indices.ts';
import { binding, bitsText, decodeFunction, globalIndex } from './problem.ts';
import { type Lines, block, loop, plus } from './text.ts';

export interface Faithful {
  readonly plan: Plan;
  readonly layouts: PlanLayouts;
  readonly partitions: Partitions;
  readonly sections: readonly Section[];
  readonly indices: Indices;
}

/** Whether the lanes of an atom hold the input between them, and so must see each other's registers. */
export function isExchanged({ mma }: PlanLayouts, input: Input): boolean {
  return mma.op.sources[input] === 'registers' && extentOf(mma.op.thrId) > 1;
}

export function fragmentSize({ partitions }: Faithful, input: Input): number {
  return partitions[input].counts.reduce((a, b) => a * b);
}

export function smemWords(layouts: PlanLayouts, input: Input): number {
  return Math.ceil((smemElements(layouts, input) * layouts[input].type.bits) / 32);
}

/** A word of the record. */
export function recorded({ sections }: Faithful, operand: Section['operand'], hop: Hop, value: string): string {
  const { start, threads } = sections.find((section) => section.operand === operand && section.hop === hop)!;
  return `record[${plus(start, hop === 'smem' ? value : `thread + ${threads}u * ${value}`)}]`;
}

/** The fragment's `value` takes the tag of the element `at` in shared memory. */
function tagPassedOn(context: Faithful, input: Input): string {
  return `if (noted) { ${recorded(context, input, 'mma', 'value')} = ${recorded(context, input, 'smem', 'at')}; }`;
}

/** `a_write(at, bits)` and `a_read(at)`. */
function sharedMemory({ plan, layouts }: Faithful, input: Input): Lines {
  const { bits } = layouts[input].type;
  const [array, each] = [`${input}_smem`, 32 / bits];
  const word = (at: string): string => (each > 1 ? `atomicLoad(&${array}[${at}])` : `${array}[${at}]`);
  return [
    each > 1 && '// Elements are packed as on the GPU. Threads may write parts of one word, so the words are atomic.',
    `var<workgroup> ${array}: array<${each > 1 ? 'atomic<u32>' : 'u32'}, ${smemWords(layouts, input)}>;`,
    '',
    block(
      `fn ${input}_write(at: u32, bits: u32)`,
      each > 1
        ? [
            `let shift = at % ${each}u * ${bits}u;`,
            `atomicAnd(&${array}[at / ${each}u], ~(${2 ** bits - 1}u << shift));`,
            `atomicOr(&${array}[at / ${each}u], bits << shift);`,
          ]
        : `${array}[at] = bits;`,
    ),
    '',
    decodeFunction(plan, input),
    `fn ${input}_read(at: u32) -> f32 { return decode_${input}(${bitsText(plan[input].type, 'at', word)}); }`,
    '',
  ];
}

/** `a_fetch(tile, stage)`: global to shared memory, with zeros past the edges. */
function fetch(context: Faithful, input: Input): Lines {
  const { plan, layouts, partitions, indices } = context;
  const { copy } = partitions[input];
  const { extents, smem } = layouts[input];
  const size = extents[0] * extents[1];
  const move = (at: string): Lines => [
    `let row = origin.${input === 'a' ? 'x' : 'y'} + index % ${extents[0]}u;`,
    `let k = tile * ${extents[1]}u + index / ${extents[0]}u;`,
    `let at = ${at};`,
    'var bits = 0u;',
    block(
      `if (row < ${'MN'[ROW_MODE[input]]} && k < K)`,
      `let source = ${input}_global(row, k);`,
      `bits = ${bitsText(plan[input].type, 'source', (word) => `${input}[${word}]`)};`,
      block(
        'if (watched && tile == 0u)',
        copy && `${recorded(context, input, 'copy', 'value')} = i32(index);`,
        `${recorded(context, input, 'smem', 'at')} = i32(index);`,
      ),
    ),
    `${input}_write(at, bits);`,
  ];
  const head = `fn ${input}_fetch(tile: u32, stage: u32)`;
  if (!copy) {
    return [
      indices.define(`${input}_place`, smem, ['index'], 'element of shared memory, for an index into (row, k, stage)'),
      '// No thread takes part in a TMA load. Here they share the box among them.',
      block(
        head,
        block(
          `for (var index = thread; index < ${size}u; index += ${layouts.threads}u)`,
          move(`${input}_place(index + stage * ${size}u)`),
        ),
      ),
      '',
    ];
  }
  const values = valuesIn(copy.from);
  return [
    indices.define(
      `${input}_copy_from`,
      copy.from,
      ['thread', 'value'],
      `index into the ${extents.join('×')} tile, column-major`,
    ),
    indices.define(
      `${input}_copy_to`,
      copy.to,
      ['thread', 'value'],
      'element of shared memory; the values run through all stages',
    ),
    block(
      head,
      loop(
        'value',
        values,
        `let index = ${input}_copy_from(thread, value);`,
        copy.width > 1 && [
          `// One instruction writes ${copy.width} elements in a row.`,
          `let within = value % ${copy.width}u;`,
        ],
        move(
          copy.width > 1
            ? `${input}_copy_to(thread, stage * ${values}u + value - within) + within`
            : `${input}_copy_to(thread, stage * ${values}u + value)`,
        ),
      ),
    ),
    '',
  ];
}

/** Where `lane` of this thread's atom stands in the first mode of the input's fragments. */
function holder(input: Input, lane: string): string {
  return `${lane} + LANES * atom.${input === 'a' ? 'x' : 'y'}`;
}

/** `a_load(stage, noted)`: shared memory to the thread's fragment, which `slot` finds in `registers`. */
function load(context: Faithful, input: Input, slot: (thread: string, value: string) => string): Lines {
  const { layouts, partitions, indices } = context;
  const size = fragmentSize(context, input);
  const keep = [`${slot('thread', 'value')} = ${input}_read(at);`, tagPassedOn(context, input)];
  const head = `fn ${input}_load(stage: u32, noted: bool)`;
  const [atom, matrices] = [layouts[input].load, partitions[input].load];
  if (!atom || !matrices)
    return [
      block(
        head,
        loop('value', size, `let at = ${input}_fragment(${holder(input, 'lane')}, stage * ${size}u + value);`, keep),
      ),
      '',
    ];
  const [given, received] = [extentOf(atom.src, 1), extentOf(atom.dst, 1)];
  return [
    indices.define(`${input}_ldmatrix_to`, atom.dst, ['lane', 'value'], "index into the instruction's matrices"),
    indices.define(
      `${input}_ldmatrix_from`,
      rightInverse(atom.src),
      ['index'],
      `the lane that gives its row + ${WARP} × its column`,
    ),
    indices.define(
      `${input}_rows`,
      matrices.rows,
      ['thread', 'value'],
      'element of shared memory; each row of an ldmatrix starts at one',
    ),
    indices.define(`${input}_retile`, matrices.registers, ['received'], 'value of the fragment'),
    block(
      head,
      loop(
        'received',
        size,
        `let source = ${input}_ldmatrix_from(${input}_ldmatrix_to(thread % ${WARP}u, received % ${received}u));`,
        `let instruction = (stage * ${size}u + received) / ${received}u;`,
        `let at = ${input}_rows(thread / ${WARP}u * ${WARP}u + source % ${WARP}u, instruction * ${given}u) + source / ${WARP}u;`,
        `let value = ${input}_retile(received);`,
        keep,
      ),
    ),
    '',
  ];
}

/** All that a faithful shader does with A or B. `a_value(holder, value, stage, noted)` is a value of a lane of the atom. */
export function faithfulInput(context: Faithful, input: Input): Lines {
  const { plan, layouts, partitions, indices } = context;
  const size = fragmentSize(context, input);
  const exchanged = isExchanged(layouts, input);
  const before = input === 'b' && isExchanged(layouts, 'a') ? fragmentSize(context, 'a') : 0;
  const slot = (thread: string, value: string): string =>
    `registers[mine + ${thread} + ${layouts.threads}u * (${plus(before, value)})]`;
  const { op } = layouts.mma;
  return [
    `// ---- ${input.toUpperCase()} ----`,
    '',
    binding(input, 'array<u32>'),
    sharedMemory(context, input),
    globalIndex(plan, input, indices),
    fetch(context, input),
    !partitions[input].load &&
      indices.define(
        `${input}_fragment`,
        partitions[input].fragments,
        ['holder', 'value'],
        'element of shared memory; the values run through all stages',
      ),
    exchanged && load(context, input, slot),
    indices.define(
      `${input}_holder`,
      rightInverse(op[input]),
      ['index'],
      `lane + LANES × value, for an index into the atom's ${input.toUpperCase()}`,
    ),
    block(
      `fn ${input}_value(holder: u32, value: u32, stage: u32, noted: bool) -> f32`,
      exchanged
        ? `return ${slot('mma_thread(place - lane + holder)', 'value')};`
        : [
            `let at = ${input}_fragment(${holder(input, 'holder')}, stage * ${size}u + value);`,
            op.sources[input] === 'registers' && tagPassedOn(context, input),
            `return ${input}_read(at);`,
          ],
    ),
    '',
  ];
}
