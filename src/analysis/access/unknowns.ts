import { hasUnknown } from '../../algebra/lanes.ts';
import { dynamicParts } from '../../algebra/measure.ts';
import { UNKNOWN_ADDRESS } from '../../machine/recorder.ts';
import type { Access, BindingRecord, CallPath, Gap, Trace } from '../../machine/trace.ts';
import { Unknown, type Value } from '../../machine/value.ts';
import { Cause } from '../../tensor/cause.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { encloses } from '../../machine/span.ts';
import type { Excerpts } from './excerpts.ts';
import { bufferName } from './tile.ts';

// An unknown index leaves only NaN in an address, and an unknown pointer leaves no access at all. The names that the
// source uses there lead back to the variable that knows why.

const MOST_STEPS_BACK = 4;

function pointerOf(value: Value): Pointer | undefined {
  const pointer = value instanceof Tensor ? value.iterator : value;
  return pointer instanceof Pointer ? pointer : undefined;
}

function namesIn(code: string): string[] {
  return code.replace(/\/\/.*|\/\*.*?\*\//g, '').match(/(?<![\w.:])[A-Za-z_]\w*/g) ?? [];
}

/** Of `a * s[i] + t[j]`, only `i` and `j` can be part of an address. */
function subscriptsIn(code: string): string {
  let depth = 0;
  const inside = code.replace(/./gs, (c) => ((depth += Number(c === '[') - Number(c === ']')) > 0 ? c : ' '));
  return code.includes('[') ? inside : code;
}

export class Unknowns {
  private byName: Map<string, BindingRecord[]> | undefined;

  constructor(
    private readonly trace: Trace,
    readonly excerpts: Excerpts,
  ) {}

  causeFor(access: Access): Cause {
    const { span, path, unknownLater = UNKNOWN_ADDRESS, unknown = unknownLater } = access;
    const code = this.excerpts.of(span);
    const indices = namesIn(subscriptsIn(code));
    const read = [...path.accesses.values()]
      .flat()
      .find(
        (other) =>
          other !== access && other.op === 'ld' && encloses(span, other.span) && indices.includes(other.pointer.name),
      );
    const cause = read
      ? new Cause('data', `what is read from ${bufferName(read.pointer)}`)
      : (this.causeIn(code, span.line, path, 0) ?? access.pointer.unknownPart?.cause);
    if (unknown === UNKNOWN_ADDRESS) return cause?.reworded(`the address depends on ${cause.text}`) ?? unknown;
    return unknown.reworded(`the address depends on ${cause?.text ?? `a value that is not known: ${unknown.text}`}`);
  }

  /** The variables that are made from shared memory and are wholly unknown, so that no access through them is seen. */
  lostViews(): Gap[] {
    return this.trace.bindings.flatMap((record) => {
      const { name, span, path, role, samples } = record;
      const { value } = samples[0];
      if (!path.launch || role !== 'variable' || !(value instanceof Unknown) || value.type || value.cause.losesShared)
        return [];
      const isHere = (other: Gap | Access): boolean =>
        other.pointer?.buffer.space !== 'global' &&
        [{ from: other.path, span: other.span }, ...other.path.chain()].some(
          ({ from, span: { line } }) => from === path && line >= span.line && line <= record.endLine,
        );
      const pointer = namesIn(this.definitionOf(record).replace(/^[^=({]*/, ''))
        .map((used) => this.find(used, span.line, path))
        .map((used) => used && pointerOf(used.samples[0].value))
        .find((used) => used?.buffer.space === 'shared');
      if (!pointer || this.trace.gaps.some(isHere) || this.trace.accesses.some(isHere)) return [];
      return [
        {
          span,
          path,
          pointer,
          cause: value.cause.reworded(`accesses through \`${name}\` are not seen: ${value.reason}`),
        },
      ];
    });
  }

  private definitionOf({ role, span, endLine, path }: BindingRecord): string {
    if (role === 'parameter') return path.call ? this.excerpts.of(path.call.span) : '';
    return this.excerpts.of({ ...span, endLine, endColumn: undefined }).split(';')[0];
  }

  /** The nearest declaration before this line, in this call or, as for a lambda, in one that leads to it. */
  private find(name: string, line: number, path: CallPath): BindingRecord | undefined {
    if (!this.byName) {
      this.byName = new Map();
      for (const record of this.trace.bindings)
        if (!this.byName.get(record.name)?.push(record)) this.byName.set(record.name, [record]);
    }
    const found = this.byName.get(name)?.findLast((record) => record.path === path && record.span.line <= line);
    return found ?? (path.call && this.find(name, line, path.call.from));
  }

  private causeIn(code: string, line: number, path: CallPath, steps: number): Cause | undefined {
    const indices = namesIn(subscriptsIn(code));
    for (const name of namesIn(code)) {
      const record = this.find(name, line, path);
      for (const { value } of record?.samples ?? []) {
        if (value instanceof Unknown && indices.includes(name))
          return value.cause.reworded(`\`${name}\`, which is not known: ${value.reason}`);
        const isLost =
          hasUnknown(pointerOf(value)?.at ?? 0) ||
          (value instanceof Tensor && dynamicParts(value.layout).some(({ data }) => hasUnknown(data)));
        if (!record || !isLost || steps >= MOST_STEPS_BACK) continue;
        const from = record.role === 'parameter' ? record.path.call : undefined;
        const definition = this.definitionOf(record).replace(name, '');
        const cause = this.causeIn(definition, (from ?? record).span.line, from?.from ?? record.path, steps + 1);
        return cause ?? new Cause('other', `\`${name}\`, which points to a place that is not known`);
      }
    }
    return undefined;
  }
}
