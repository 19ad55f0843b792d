import type { Dim3 } from '../../machine/report.ts';
import type { Access, CallPath, Instruction, Trace } from '../../machine/trace.ts';

export const isShared = ({ pointer }: Pick<Access, 'pointer'>): boolean => pointer.buffer.space === 'shared';

/** Matches what a rerun of a launch recorded with what its first run did. Each run has paths and buffers of its own. */
export class Sites {
  private own: Access[] | undefined = undefined;
  /** Keeps the stretches of different runs apart. */
  private stretches = 0;

  constructor(
    private readonly trace: Trace,
    private readonly kernel: CallPath,
  ) {}

  get accesses(): Access[] {
    this.own ??= this.trace.accesses.filter((access) => access.path.launch === this.kernel.launch && isShared(access));
    return this.own;
  }

  /** The same chain of calls, in the first run. */
  pathOf({ name, call }: CallPath): CallPath {
    return call?.from.launch ? this.pathOf(call.from).enter(name, call.span) : this.kernel;
  }

  find({ path, span, op, bytes, matrices, pointer }: Access): Access | undefined {
    return this.pathOf(path)
      .accesses.get(span)
      ?.find(
        (own) =>
          own.op === op &&
          own.bytes === bytes &&
          own.matrices === matrices &&
          isShared(own) &&
          own.pointer.name === pointer.name &&
          own.pointer.buffer.name === pointer.buffer.name,
      );
  }

  /** Call before the instructions of another run are added. */
  nextRun(): void {
    this.stretches += 2 ** 32;
  }

  /** Adds instructions of a rerun to the trace, and gives the access that now holds them. */
  add(access: Access, instructions: readonly Instruction[], rerun: Dim3 | 'any'): Access {
    const own = this.find(access) ?? this.create(access);
    for (const instruction of instructions)
      own.instructions.push({ ...instruction, rerun, stretch: instruction.stretch + this.stretches });
    return own;
  }

  remove(access: Access): void {
    const { path, span } = access;
    path.accesses.set(span, path.accesses.get(span)?.filter((other) => other !== access) ?? []);
    this.trace.accesses.splice(this.trace.accesses.indexOf(access), 1);
    this.own = undefined;
  }

  private create(access: Access): Access {
    const { span, pointer } = access;
    const path = this.pathOf(access.path);
    const twin = this.accesses.find(
      ({ pointer: { buffer } }) => buffer.name === pointer.buffer.name && buffer.bits === pointer.buffer.bits,
    );
    const own: Access = {
      ...access,
      path,
      pointer: twin ? pointer.with({ buffer: twin.pointer.buffer, extent: pointer.extent }) : pointer,
      instructions: [],
      unknown: undefined,
      unknownLater: undefined,
      condition: undefined,
      lacksFrom: undefined,
    };
    path.accesses.set(span, [...(path.accesses.get(span) ?? []), own]);
    this.trace.accesses.push(own);
    this.own = undefined;
    return own;
  }
}
