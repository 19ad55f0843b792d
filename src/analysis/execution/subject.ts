import { valueOf } from '../../algebra/int.ts';
import { type Lanes, laneOf } from '../../algebra/lanes.ts';
import { cosize } from '../../algebra/measure.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import type { ThreadBlock } from '../../machine/block.ts';
import type { Touch } from '../../machine/guard.ts';
import type { Probe, RunningLaunch } from '../../machine/observer.ts';
import type { Dim3 } from '../../machine/report.ts';
import { Halt, type Run } from '../../machine/signals.ts';
import { globalSnapshot } from '../../machine/threads/snapshot.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import { fitted, fillMatrix } from './input.ts';
import { Matrix } from './matrix.ts';
import { type Operand, buffersOf } from './operand.ts';
import type { Settings } from './result.ts';

/** An operand of the launch that is running. */
export interface Held extends Operand {
  /** As the reference reads it. */
  matrix: Matrix;
  /** As the kernel's tensor has it. */
  readonly own: Matrix;
  readonly looksSwapped: boolean;
  readonly isOrderGiven: boolean;
  source?: string;
  isWritten: boolean;
}

/** The stretch of a buffer within which one block wrote, in bits. */
interface Stretch {
  readonly block: Dim3;
  low: number;
  high: number;
}

export function settingFor<T>(settings: Readonly<Record<string, T>> | undefined, { aliases }: Operand): T | undefined {
  const name = aliases.find((alias) => Object.hasOwn(settings ?? {}, alias));
  return name === undefined ? undefined : settings?.[name];
}

/** The first running thread whose access covers a bit, or -1. */
export function threadAt(at: Lanes, bits: number, mask: Mask, bit: number): number {
  return mask.find(at, (start) => bit >= start && bit < start + bits);
}

/** The launch that an execution is about. It keeps memory as it was before and after, so that any block can run again. */
export class Subject {
  readonly operands: Held[];
  /** The MMA instruction that it ran last, however that was written. */
  instruction: MmaOperation | undefined;
  private before: (() => void) | undefined;
  private after: (() => void) | undefined;
  private readonly stretches = new Map<Buffer, Map<string, Stretch>>();
  private last: { block: ThreadBlock; buffer: Buffer; stretch: Stretch } | undefined;

  constructor(
    readonly running: RunningLaunch,
    operands: readonly Operand[],
    private readonly settings: Settings,
  ) {
    const buffers = buffersOf(running.launch);
    this.operands = operands.flatMap((operand) => {
      const { type, at, layout, position } = operand;
      const buffer = buffers.at(position)?.[0];
      if (buffer?.bits === Infinity) buffer.hold(at + valueOf(cosize(layout)) * type.bits);
      if (!buffer?.held) return [];
      const own = new Matrix(new Pointer(buffer, at, type), type, layout);
      const order = settingFor(settings.orders, operand);
      const unswapped = own.unswapped();
      const matrix = order ? (unswapped ?? own).inOrder(order) : (unswapped ?? own);
      return [
        {
          ...operand,
          own,
          matrix,
          looksSwapped: unswapped !== undefined,
          isOrderGiven: order !== undefined,
          isWritten: false,
        },
      ];
    });
  }

  private *fill(): Run<void> {
    const { inputs, seed = 1 } = this.settings;
    for (const [i, operand] of this.operands.entries()) {
      const { matrix, name, tensor, isOnlyWritten } = operand;
      const { isBlank } = matrix.pointer.buffer;
      const input = settingFor(inputs, operand) ?? (isBlank && !isOnlyWritten ? 'random' : undefined);
      const given = typeof input === 'object' ? fitted(input, matrix, name, tensor === undefined) : input;
      if (given) yield* fillMatrix(matrix, given, 1000 * seed + i);
      operand.source = typeof input === 'object' ? input.file : (input ?? (isBlank ? undefined : 'program'));
    }
  }

  private note({ writes, pointer: { buffer }, at, bits, mask = this.running.m.mask }: Touch): void {
    const { block } = this.running.m;
    if (!writes || buffer.space !== 'global' || !block) return;
    if (this.last?.block !== block || this.last.buffer !== buffer) {
      const byBlock = this.stretches.get(buffer) ?? new Map<string, Stretch>();
      const stretch = byBlock.get(block.index.join()) ?? { block: block.index, low: Infinity, high: -Infinity };
      this.stretches.set(buffer, byBlock.set(block.index.join(), stretch));
      this.last = { block, buffer, stretch };
    }
    const { stretch } = this.last;
    mask.forEach((thread) => {
      stretch.low = Math.min(stretch.low, laneOf(at, thread));
      stretch.high = Math.max(stretch.high, laneOf(at, thread) + bits);
    });
  }

  *run(): Run<void> {
    const { m } = this.running;
    yield* this.fill();
    this.before = globalSnapshot(m);
    const revisions = this.operands.map(({ matrix }) => matrix.pointer.buffer.revision);
    m.probe = { touched: (touch) => this.note(touch), multiplied: (op) => (this.instruction = op) };
    try {
      yield* this.running.run();
    } finally {
      m.probe = this.last = undefined;
      this.after = globalSnapshot(m);
      this.operands.forEach(
        (operand, i) => (operand.isWritten = operand.matrix.pointer.buffer.revision !== revisions[i]),
      );
    }
  }

  /** Puts memory back as it was when the launch started, or when it ended. */
  goTo(moment: 'before' | 'after'): void {
    this[moment]?.();
  }

  /** The blocks that may have written a bit, the last to run first. */
  blocksAround(buffer: Buffer, bit: number): Dim3[] {
    const stretches = [...(this.stretches.get(buffer)?.values() ?? [])];
    return stretches.flatMap(({ block, low, high }) => (bit >= low && bit < high ? [block] : [])).reverse();
  }

  /** Runs one block again, with its cluster. The probe sees only that block. */
  replay(block: Dim3, probe: Probe): Run<void> {
    const { m } = this.running;
    const isOwn = (): boolean => m.block?.index.every((index, i) => index === block[i]) ?? false;
    return this.replayCluster(block, {
      named: (name, value) => isOwn() && probe.named?.(name, value),
      ran: (span) => isOwn() && probe.ran?.(span),
      touched: (touch) => isOwn() && probe.touched?.(touch),
      rounded: (type) => isOwn() && probe.rounded?.(type),
    });
  }

  /** If the block waits for other clusters, they run too. */
  *replayCluster(block: Dim3, probe: Probe): Run<void> {
    const { m } = this.running;
    this.goTo('before');
    m.stepLimit += m.steps;
    m.probe = probe;
    try {
      yield* this.running.run(block);
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
    } finally {
      m.probe = undefined;
      this.goTo('after');
    }
  }
}
