import { laneOf, mapLanes } from '../../algebra/lanes.ts';
import { matrixPlace } from '../../atoms/warp-copy.ts';
import { BOOL, type ScalarType, UINT } from '../../numerics/scalar-type.ts';
import { type Buffer, type Place, moveBits } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { runAsyncCopy } from '../../cute/async-copy.ts';
import { slotAt } from '../../cute/moves.ts';
import { checkRows, rowGivers } from '../../machine/instructions/transfer.ts';
import type { Machine } from '../../machine/machine.ts';
import { forget } from '../../machine/memory.ts';
import { Unsupported } from '../../machine/signals.ts';
import { checkAccess } from '../../machine/guard.ts';
import type { AccessKind, Move, Transfer } from '../../machine/trace.ts';
import { Unknown } from '../../machine/value.ts';
import { typeNamed } from './arithmetic.ts';
import { type Registers, scratch } from './registers.ts';
import { type PtxInstruction, vectorOf } from './syntax.ts';

/** The threads' addresses are not known, nor even their buffer. */
function lose(m: Machine, kind: AccessKind, { opcode }: PtxInstruction, { reason }: Unknown): void {
  const isShared = opcode.includes('.shared') || kind.matrices !== undefined;
  const space = isShared ? 'shared' : opcode.includes('.global') ? 'global' : undefined;
  m.gap(reason, undefined, space && { ...kind, space });
  if (kind.op === 'ld' || kind.op === 'ldmatrix' || m.unevaluated > 0) return;
  const message = `line ${m.span.line} writes to an unknown address`;
  for (const buffer of m.heap.buffersIn(space)) forget(m, buffer, message);
}

/** Calls `move` for each run of bits that an instruction carries between memory and the threads' packed registers. */
type Route = (memory: Pointer, packed: Buffer, move: (memory: Place, register: Place, bits: number) => void) => void;

interface Exchange {
  readonly kind: AccessKind;
  readonly op: Move['op'];
  readonly type: ScalarType;
  readonly route: Route;
  /** False if threads that the instruction needs are missing. */
  readonly isWhole: boolean;
  /** The threads whose addresses count. */
  readonly addressing: Mask | undefined;
}

function exchange(
  r: Registers,
  instruction: PtxInstruction,
  { kind, op, type, route, isWhole, addressing }: Exchange,
): void {
  const { m } = r;
  const { mask } = m;
  const reads = kind.op === 'ld' || kind.op === 'ldmatrix';
  const [list, place] = reads ? instruction.operands : [instruction.operands[1], instruction.operands[0]];
  const [names, memory] = [vectorOf(list), r.address(place)];
  const packed = reads ? scratch(m, names.length * type.bits) : r.pack(names, type.bits);
  if (memory instanceof Unknown) {
    lose(m, kind, instruction, memory);
    return reads ? r.unpack(names, type, packed, memory.reason) : undefined;
  }
  const { buffer } = memory;
  const registers = names.map((name) => r.slot(name, type.bits));
  const inMemory = kind.matrices
    ? [slotAt(memory, 8 * kind.bytes)]
    : names.map((_, i) => slotAt(memory.plus((i * type.bits) / 8), type.bits));
  const transfer: Transfer = reads ? { mask, from: inMemory, to: registers } : { mask, from: registers, to: inMemory };
  const homes = [buffer, ...registers.map(({ home }) => home)];
  m.move({ op, transposed: instruction.parts.includes('trans'), homes, transfers: () => [transfer] }, () => {
    m.mask = addressing ?? mask;
    m.access(kind, memory, memory.at);
    m.mask = mask;
  });
  const end = { pointer: memory, at: memory.at };
  const written = (thread: number, offset: number, bits: number): number => packed.readBits(thread, offset, bits);
  if (kind.matrices) checkRows(m, end, kind.matrices, !reads);
  else checkAccess(m, { ...end, bits: 8 * kind.bytes, writes: !reads, written });
  if (reads) {
    if (isWhole && !buffer.isBlank) route(memory, packed, moveBits);
    return r.unpack(names, type, packed, `read from ${memory.name || 'memory'}: ${buffer.reason}`);
  }
  if (m.unevaluated > 0 || !buffer.held) return;
  if (!isWhole || m.uncertainty !== undefined || mask.find(memory.at, Number.isNaN) >= 0)
    return forget(m, buffer, `what line ${m.span.line} stores in it is not known`);
  m.undoLog.noteBuffer(buffer);
  if (packed.isBlank) buffer.reason = packed.reason;
  if (!packed.isBlank || !buffer.isBlank) route(memory, packed, (to, from, bits) => moveBits(from, to, bits));
}

export function loadOrStore(r: Registers, instruction: PtxInstruction): void {
  const { parts } = instruction;
  const { mask } = r.m;
  const type = typeNamed(parts.at(-1));
  const bits = type.bits * Number(parts.find((part) => /^v[24]$/.test(part))?.slice(1) ?? 1);
  if (bits > 128 || parts.some((part) => /^(param|local|const|async|bulk|v8)$|cluster$/.test(part)))
    throw new Unsupported(`the PTX instruction \`${instruction.opcode}\` is not run`);
  const route: Route = ({ buffer, at }, packed, move) =>
    mask.forEach((lane) => move({ buffer, lane, at: laneOf(at, lane) }, { buffer: packed, lane, at: 0 }, bits));
  const kind = { op: parts[0] === 'ld' ? 'ld' : 'st', bytes: bits / 8 } as const;
  exchange(r, instruction, { kind, op: 'copy', type, route, isWhole: true, addressing: mask });
}

export function moveMatrices(r: Registers, instruction: PtxInstruction): void {
  const { parts, opcode } = instruction;
  const { mask } = r.m;
  const matrices = Number(parts.find((part) => /^x[124]$/.test(part))?.slice(1));
  if (!parts.includes('m8n8') || !parts.includes('b16') || Number.isNaN(matrices))
    throw new Unsupported(`the PTX instruction \`${opcode}\` is not run`);
  const route: Route = ({ buffer, at }, packed, move) =>
    mask.forEach((thread) => {
      const giver = thread % WARP;
      for (let column = 0; column < 8 && giver < 8 * matrices; column++) {
        const { lane, bit } = matrixPlace(giver % 8, column, parts.includes('trans'));
        const register = { buffer: packed, lane: thread - giver + lane, at: 32 * (giver >> 3) + bit };
        move({ buffer, lane: thread, at: laneOf(at, thread) + 16 * column }, register, 16);
      }
    });
  const op = parts[0] === 'ldmatrix' ? 'ldmatrix' : 'stmatrix';
  const givers = rowGivers(mask, matrices);
  const isWhole = mask.lanes % WARP === 0 && mask.on.every((on, thread) => on === mask.on[thread - (thread % WARP)]);
  if (!isWhole) r.m.report('warning', `${op} needs all ${WARP} lanes of a warp, and only some of them run it`);
  const kind = { op, bytes: 16, matrices } as const;
  exchange(r, instruction, { kind, op, type: UINT, route, isWhole, addressing: givers.count > 0 ? givers : undefined });
}

export function copyAsync(r: Registers, instruction: PtxInstruction): void {
  const { operands, parts } = instruction;
  const size = r.get(operands[2] ?? '');
  if (!(size instanceof Scalar) || typeof size.data !== 'number')
    throw new Unsupported('the size of this cp.async is not known');
  const [to, from, bytes] = [r.address(operands[0]), r.address(operands[1]), size.data];
  const bypassesCache = parts.includes('cg');
  if (to instanceof Unknown) return lose(r.m, { op: 'cp.async', bytes, bypassesCache }, instruction, to);
  // A fourth operand is the source size, or a predicate that says to ignore the source. A cache hint comes last.
  const extra = operands.length - Number(parts.includes('L2::cache_hint')) > 3 ? r.get(operands[3]) : bytes;
  const ignores = extra instanceof Scalar && extra.type === BOOL;
  const read = ignores
    ? new Scalar(
        UINT,
        mapLanes(extra.data, (holds) => (holds ? 0 : bytes)),
      )
    : extra;
  runAsyncCopy(r.m, { to, from, bytes, read, bypassesCache });
}
