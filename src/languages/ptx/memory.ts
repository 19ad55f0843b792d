import { mapLanes } from '../../algebra/lanes.ts';
import { findOperation } from '../../atoms/catalogue/catalogue.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { runAsyncCopy } from '../../machine/instructions/async-copy.ts';
import { ATOMIC_OPERATIONS, runAtomic } from '../../machine/instructions/atomic.ts';
import {
  exchangeInWarp,
  loadOrStore,
  loseAccess,
  matrixCopy,
  registerFile,
  transposeMatrix,
} from '../../machine/instructions/load-store.ts';
import { slotAt } from '../../machine/instructions/slot.ts';
import { Unsupported } from '../../machine/signals.ts';
import { ensuring } from '../../machine/step.ts';
import { isScheduled } from '../../machine/strand.ts';
import { arriveOnMBarrier } from '../../machine/threads/mbarrier.ts';
import { acquireFence, fence } from '../../machine/threads/signalling.ts';
import type { AccessKind, Transfer } from '../../machine/trace.ts';
import { Unknown } from '../../machine/value.ts';
import { BOOL, type ScalarType, UINT } from '../../numerics/scalar-type.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import {
  type Action,
  type Compile,
  type InstructionSet,
  NO_EFFECT,
  numbered,
  operandsOf,
  qualifier,
  refuse,
  typeAt,
} from './action.ts';
import type { Registers } from './registers.ts';
import { type Instruction, type Operand, itemsOf } from './syntax.ts';
import { bitsType, join, split } from './types.ts';

export function spaceOf({ opcode }: Instruction): 'shared' | 'global' | undefined {
  return /\.shared|matrix\./.test(opcode) ? 'shared' : /\.global|^multimem/.test(opcode) ? 'global' : undefined;
}

/** Moves registers of `type` to or from an address, and lets an element be followed through that. */
function exchange(
  instruction: Instruction,
  kind: AccessKind,
  type: ScalarType,
  run: (r: Registers, memory: Pointer, file: Pointer) => void,
): Action {
  const reads = kind.op === 'ld' || kind.op === 'ldmatrix';
  const [first, second] = operandsOf(instruction, 2);
  const [names, address] = reads ? [itemsOf(first), second] : [itemsOf(second), first];
  if (names.length * type.bits !== (kind.matrices ? 32 * kind.matrices : 8 * kind.bytes)) refuse(instruction);
  const op = kind.op === 'ldmatrix' || kind.op === 'stmatrix' ? kind.op : 'copy';
  const transposed = instruction.parts.includes('trans');
  const inOneBlock = (r: Registers): void => {
    const [{ m }, memory] = [r, r.address(address)];
    if (memory instanceof Unknown) {
      loseAccess(m, kind, spaceOf(instruction), memory);
      return reads ? names.forEach((name) => r.set(name, memory)) : undefined;
    }
    const [{ mask }, file] = [m, reads ? registerFile(m, type, names.length) : r.pack(names, type)];
    const registers = names.map((name) => r.slot(name, type.bits));
    const transfers = (): Transfer[] => {
      const cells = kind.matrices
        ? [slotAt(memory, 8 * kind.bytes)]
        : names.map((_, i) => slotAt(memory.plus((i * type.bits) / 8), type.bits));
      return [reads ? { mask, from: cells, to: registers } : { mask, from: registers, to: cells }];
    };
    if (reads) Object.assign(file.buffer, { name: memory.name, cause: memory.buffer.cause });
    m.move({ op, transposed, homes: [memory.buffer, ...registers.map(({ home }) => home)], transfers }, () =>
      run(r, memory, file),
    );
    if (reads) r.unpack(names, file);
  };
  return (r) => r.inEachBlock(address, () => inOneBlock(r));
}

/** `st.async` and `red.async` tell a barrier of the bytes that they wrote. */
function reporting(instruction: Instruction, bytes: number, action: Action): Action {
  if (!instruction.opcode.includes('.mbarrier::')) return action;
  const barrier = operandsOf(instruction, 3)[2];
  return (r) => {
    action(r);
    if (isScheduled(r.m))
      r.inEachBlock(barrier, () => arriveOnMBarrier(r.m, r.pointer(barrier), { count: 0, bytes: -bytes }));
  };
}

/** An access that names its semantics is one of a flag, and one that releases holds a fence. */
function ordering({ parts }: Instruction, action: Action): Action {
  const semantics = parts.find((part) => /^(volatile|relaxed|acquire|release|acq_rel)$/.test(part));
  if (!semantics) return action;
  return (r) => {
    if (semantics === 'release' || semantics === 'acq_rel') fence(r.m, parts.includes('cta') ? 'block' : 'device');
    r.m.isVolatile = true;
    return ensuring(
      () => action(r),
      () => {
        r.m.isVolatile = false;
        if (semantics === 'acquire' || semantics === 'acq_rel') acquireFence(r.m);
      },
    );
  };
}

const vectorLength = (instruction: Instruction): number => numbered(instruction, /^v([248])$/) ?? 1;

const plainAccess: Compile = (instruction) => {
  const { register } = typeAt(instruction, -1);
  const [op, bits] = [instruction.parts[0] === 'st' ? 'st' : 'ld', register.bits * vectorLength(instruction)] as const;
  const type = register.category === 'float' && register.bits < 32 ? bitsType(register.bits) : register;
  const action = exchange(instruction, { op, bytes: bits / 8 }, type, (r, memory, file) =>
    loadOrStore(r.m, op, memory, file, bits),
  );
  return ordering(instruction, reporting(instruction, bits / 8, action));
};

function matrixOperation(instruction: Instruction, loads: boolean, matrices: number): CopyOperation | undefined {
  const { parts, opcode } = instruction;
  if (parts.includes('m8n8') && parts.includes('b16')) return matrixCopy(loads, matrices, parts.includes('trans'));
  const packed = /\.m8n16\..*\.b([46])x16_p/.exec(opcode)?.[1];
  const name = packed
    ? `SU${packed}_DU8x16_x${matrices}_LDSM_N`
    : parts.includes('m16n8')
      ? `U8x${4 * matrices}_STSM_T`
      : '';
  const op = findOperation(`SM100_${name}`);
  return op?.kind === 'copy' ? op : undefined;
}

const moveMatrices: Compile = (instruction) => {
  const [op, matrices] = [
    instruction.parts[0] === 'ldmatrix' ? 'ldmatrix' : 'stmatrix',
    numbered(instruction, /^x([124])$/) ?? 0,
  ] as const;
  const copy = matrixOperation(instruction, op === 'ldmatrix', matrices) ?? refuse(instruction);
  return exchange(instruction, { op, bytes: 16, matrices }, UINT, ({ m }, memory, file) =>
    op === 'ldmatrix' ? exchangeInWarp(m, copy, memory, file) : exchangeInWarp(m, copy, file, memory),
  );
};

const transpose: Compile = (instruction) => {
  const [target, source] = operandsOf(instruction, 2);
  return (r) => {
    const result = registerFile(r.m, UINT, 1);
    transposeMatrix(r.m, r.pack([source], UINT), result);
    r.unpack([target], result);
  };
};

const copyAsync: Compile = (instruction) => {
  const { parts } = instruction;
  const [target, source, size, ...rest] = operandsOf(instruction, 3);
  const bypassesCache = parts.includes('cg');
  // A fourth operand is the source size, or a predicate that says to ignore the source. A cache hint comes last.
  const extra = rest.length > Number(parts.includes('L2::cache_hint')) ? rest[0] : undefined;
  return (r) => {
    const [to, from, bytes] = [r.address(target), r.address(source), r.number(size)];
    if (Number.isNaN(bytes)) throw new Unsupported('the size of this cp.async is not known');
    if (to instanceof Unknown) return loseAccess(r.m, { op: 'cp.async', bytes, bypassesCache }, 'shared', to);
    const given = extra ? r.value(extra) : bytes;
    const ignores = given instanceof Scalar && given.type === BOOL;
    const read = ignores
      ? new Scalar(
          UINT,
          mapLanes(given.data, (holds) => (holds ? 0 : bytes)),
        )
      : given;
    runAsyncCopy(r.m, { to, from, bytes, read, bypassesCache });
  };
};

/** `atom` gives the old value, and `red` does not. */
const atomic: Compile = (instruction) => {
  const gives = instruction.parts[0] === 'atom';
  const operation = qualifier(instruction, ATOMIC_OPERATIONS) ?? refuse(instruction);
  const { element: type, count, register } = typeAt(instruction, -1);
  const operands = operandsOf(instruction, 2 + Number(gives) + Number(operation === 'cas'));
  const [address, first, second] = operands.slice(Number(gives));
  const [targets, sources] = [gives ? itemsOf(operands[0]) : [], itemsOf(operation === 'cas' ? second : first)];
  const bytes = (sources.length * register.bits) / 8;
  const elementsOf = (r: Registers, source: Operand): (Scalar | Unknown)[] => {
    const value = r.read(source, register);
    return value instanceof Unknown ? new Array<Unknown>(count).fill(value) : split(value, type, count);
  };
  const inOneBlock = (r: Registers): void => {
    const pointer = r.address(address);
    if (pointer instanceof Unknown) {
      loseAccess(r.m, { op: 'atomic', bytes }, spaceOf(instruction), pointer);
      return targets.forEach((target) => r.set(target, pointer));
    }
    const values = sources.flatMap((source) => elementsOf(r, source));
    const olds = runAtomic(r.m, pointer, {
      operation,
      type,
      values,
      expected: operation === 'cas' ? r.read(first, type) : undefined,
      isBlockScoped: instruction.parts.includes('cta'),
    });
    const unknown = olds.find((old) => old instanceof Unknown);
    targets.forEach((target, i) => r.set(target, unknown ?? join(olds.slice(i * count, (i + 1) * count) as Scalar[])));
  };
  return ordering(
    instruction,
    reporting(instruction, bytes, (r) => r.inEachBlock(address, () => inOneBlock(r))),
  );
};

export const MEMORY_INSTRUCTIONS: InstructionSet = {
  ld: plainAccess,
  ldu: plainAccess,
  st: plainAccess,
  ldmatrix: moveMatrices,
  stmatrix: moveMatrices,
  movmatrix: transpose,
  'cp.async.ca': copyAsync,
  'cp.async.cg': copyAsync,
  atom: atomic,
  red: atomic,
  prefetch: NO_EFFECT,
  prefetchu: NO_EFFECT,
  applypriority: NO_EFFECT,
  // What is discarded may be read as anything, and so as what it was.
  discard: NO_EFFECT,
};
