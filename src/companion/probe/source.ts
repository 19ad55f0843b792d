import type { CopyOperation, MmaOperation, Operation } from '../../atoms/catalogue/operation.ts';
import { sparseGroup } from '../../atoms/sparse.ts';
import { code } from '../../gemm/cuda/section.ts';
import { probedPtx } from '../../protocol/probing.ts';
import { WARP } from '../../tensor/hardware.ts';
import PROBE_DRIVER from './driver.cuh?raw';
import { METADATA_MARK } from './recovery.ts';

// Of the catalogue, a probe's program uses only the PTX, the element types and the numbers of registers.

/** The bits of the number one, by the PTX name of the type. */
const ONES: Readonly<Record<string, bigint>> = {
  f16: 0x3c00n,
  bf16: 0x3f80n,
  tf32: 0x3f80_0000n,
  f64: 0x3ff0_0000_0000_0000n,
  e4m3: 0x38n,
  e5m2: 0x3cn,
};

/** wgmma takes 32 bytes of each row, and the sparse one twice that of B's. */
const ROW_WORDS = 8;

const isWgmma = ({ ptx }: Operation): boolean => ptx.startsWith('wgmma');

export const threadsOf = (op: Operation): number => (isWgmma(op) ? 4 * WARP : WARP);

function wordsOf(op: MmaOperation, operand: 'a' | 'b' | 'd'): number {
  if (operand !== 'd' && op.sources[operand] === 'smem')
    return ROW_WORDS * (operand === 'a' ? op.shape[0] : op.shape[1] * (op.sparsity ? 2 : 1));
  const { type, count } = op.registers[operand];
  return (type.bits * count) / 32;
}

/** The elements in one thread's registers, or in the whole tile in shared memory. Those that a sparse A leaves out count. */
export function valuesOf(op: MmaOperation, operand: 'a' | 'b' | 'd'): number {
  const stored = (32 * wordsOf(op, operand)) / (operand === 'd' ? op.types.d : op.elements[operand]).bits;
  return operand === 'a' && op.sparsity ? 2 * stored : stored;
}

/** With 8-bit elements every lane's metadata is read. With wider ones, the selector picks one of two halves of the lanes. */
export function selectorsOf(op: MmaOperation): number {
  if (!op.sparsity) return 0;
  return op.elements.a.bits > 8 ? 2 : 1;
}

function operandType(op: MmaOperation, operand: 'a' | 'b'): string {
  const [, a, b] = op.ptx.split('.').filter((part) => /^([fsub]\d+|[bt]f\d+|e\dm\d)$/.test(part));
  const one = ONES[operand === 'a' ? a : b] ?? 1n;
  return `Operand<${op.elements[operand].bits}, ${wordsOf(op, operand)}, ${op.sources[operand] === 'smem'}, 0x${one.toString(16)}>`;
}

function mmaProbe(op: MmaOperation, name: string): string {
  const isWide = op.types.d.bits === 64;
  const constraints: string[] = [];
  const take = (constraint: string): string => `%${constraints.push(constraint) - 1}`;
  const list = (words: number, write: (i: number) => string): string =>
    `{${Array.from({ length: isWide ? words / 2 : words }, (_, i) => take(write(i))).join(', ')}}`;
  const d = list(wordsOf(op, 'd'), (i) => (isWide ? `"+l"(wide[${i}])` : `"+r"(d[${i}])`));
  const outputs = constraints.length;
  const [a, b] = (['a', 'b'] as const).map((operand) =>
    op.sources[operand] === 'smem'
      ? take(`"l"(tile_${operand})`)
      : list(wordsOf(op, operand), (i) => (isWide ? `"l"(pair_of(${operand} + ${2 * i}))` : `"r"(${operand}[${i}])`)),
  );
  const signs =
    op.types.d.category === 'float' ? [op.negated?.a, op.negated?.b].map((negated) => (negated ? -1 : 1)) : [];
  const inShared = (['a', 'b'] as const).filter((operand) => op.sources[operand] === 'smem');
  const turns = op.elements.a.bits === 16 ? inShared.map((operand) => Number(op.majors?.[operand] === 'MN')) : [];
  const e = op.sparsity && take('"r"(e)');
  const sparse = (selector: number): (string | number)[] => (e ? [e, selector] : []);
  const instructions = (selector: number): string[] =>
    isWgmma(op)
      ? [
          '{ .reg .pred adds; setp.eq.b32 adds, 0, 0; wgmma.fence.sync.aligned;',
          `${op.ptx} ${[d, a, b, ...sparse(selector), 'adds', ...signs, ...turns].join(', ')};`,
          'wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }',
        ]
      : [`${probedPtx(op)} ${[d, a, b, d, ...sparse(selector)].join(', ')};`];
  const statement = (selector: number): string =>
    `asm volatile("${instructions(selector).join(' ')}" : ${constraints.slice(0, outputs).join(', ')} : ${constraints.slice(outputs).join(', ')} : "memory");`;
  return code`
struct ${name} {
  using A = ${operandType(op, 'a')};
  using B = ${operandType(op, 'b')};
  static constexpr int kBitsD = ${op.types.d.bits}, kWordsD = ${wordsOf(op, 'd')}, kTerms = ${op.arithmetic === 'xor-popcount' ? 3 : 1};
  static constexpr int kGroup = ${op.sparsity ? sparseGroup(op) : 1}, kSelectors = ${selectorsOf(op)};
  static __device__ void run(uint32_t* d, uint32_t const* a, uint32_t const* b, uint64_t tile_a, uint64_t tile_b, uint32_t e, int selector) {
    ${isWide ? 'uint64_t wide[kWordsD / 2] = {};' : 'for (int i = 0; i < kWordsD; ++i) d[i] = 0;'}
    ${selectorsOf(op) > 1 && `if (selector == 1) ${statement(1)} else`}
    ${statement(0)}
    ${isWide && 'for (int i = 0; i < kWordsD; ++i) d[i] = wide[i / 2] >> i % 2 * 32;'}
  }
};`;
}

function copyProbe({ ptx, instruction, matrices = 1 }: CopyOperation, name: string): string {
  const loads = instruction === 'ldmatrix';
  const numbers = Array.from({ length: matrices }, (_, i) => i);
  const [registers, row] = [`{${numbers.map((i) => `%${i}`).join(', ')}}`, `[%${matrices}]`];
  return code`
struct ${name} {
  static constexpr bool kLoads = ${String(loads)};
  static constexpr int kWords = ${matrices};
  static __device__ void run(uint32_t* r, uint32_t row) {
    asm volatile("${ptx} ${loads ? `${registers}, ${row}` : `${row}, ${registers}`};"
                 : ${numbers.map((i) => `"+r"(r[${i}])`).join(', ')} : "r"(row) : "memory");
  }
};`;
}

/** Writes what it finds for `ops[i]` to the file `i`. */
export function probeSource(ops: readonly Operation[]): string {
  const probes = ops.map((op, i) => (op.kind === 'mma' ? mmaProbe(op, `Probe${i}`) : copyProbe(op, `Probe${i}`)));
  const calls = ops.map((op, i) => {
    const blocks = op.kind === 'copy' ? 1 : valuesOf(op, 'a') * (op.sources.a === 'smem' ? 1 : threadsOf(op));
    return `  if (!probe(${i}, probe_${op.kind}<Probe${i}>, ${blocks}, ${threadsOf(op)})) return 1;`;
  });
  return [`constexpr int kMetadataMark = ${METADATA_MARK};`, PROBE_DRIVER, ...probes, `int main() {\n${calls.join('\n')}\n}\n`].join('\n\n');
}
