import type { Geometry } from '../../../machine/block.ts';
import type { Value } from '../../../machine/value.ts';
import { BOOL } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';
import type { Match } from '../types/overload.ts';
import { UserRecord, argumentName } from '../types/record.ts';
import { Pack } from '../types/scope.ts';

/** A launch that is about to run. */
export interface KernelCall extends Geometry {
  readonly decl: FunctionDecl;
  /** Such as `sgemm<128, 8>`. Absent if the kernel is no template. */
  readonly instance?: string;
  /** Tells the instance from those of every other kernel, overloads included, and is the same in every run. */
  readonly id: string;
}

function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** A long name is cut short, so the arguments within it count by themselves. */
const recordHash = perNode((record: UserRecord): number => hashOf(record.name + record.args.map(idOf).join()));

function idOf(arg: Value): string {
  if (arg instanceof Pack) return (arg.items as readonly Value[]).map(idOf).join();
  return arg instanceof UserRecord ? String(recordHash(arg)) : argumentName(arg);
}

export function kernelCall({ decl, scope }: Match, geometry: Geometry): KernelCall {
  const args = (decl.template ?? []).flatMap(({ name = '' }): readonly Value[] => {
    const arg = scope.names.get(name) as Value | undefined;
    return arg === undefined ? [] : arg instanceof Pack ? (arg.items as readonly Value[]) : [arg];
  });
  const names = args.map((arg) =>
    arg instanceof Scalar && arg.type === BOOL ? String(arg.data !== 0) : argumentName(arg),
  );
  const { file, line, column } = decl.nameSpan;
  return {
    ...geometry,
    decl,
    instance: args.length > 0 ? `${decl.name}<${names.join(', ')}>` : undefined,
    id: `${decl.name} ${args.map(idOf).join()} ${file}:${line}:${column}`,
  };
}
