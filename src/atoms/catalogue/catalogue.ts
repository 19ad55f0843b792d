import { spelling } from './definition.ts';
import type { Definition, OpArgument, Operation } from './operation.ts';
import { TENSOR_CORE_MMAS } from './tensor-core-mma.ts';
import { THREAD_COPIES } from './thread-copy.ts';
import { THREAD_MMAS } from './thread-mma.ts';
import { WARP_COPIES } from './warp-copy.ts';

const definitions = new Map<string, Definition>();
for (const definition of [...THREAD_MMAS, ...TENSOR_CORE_MMAS, ...THREAD_COPIES, ...WARP_COPIES]) {
  definitions.set(definition.name, definition);
  if (definition.alias) definitions.set(definition.alias, definition);
}

const names: readonly string[] = [...definitions.keys()];

/** By the spelling that was asked for, and by the operation's own name, so that defaulted arguments give one object. */
const built = new Map<string, Operation>();

/** The operation of that name, without `cute::`. Throws a CuteError for arguments that the real one refuses. */
export function findOperation(name: string, args: readonly OpArgument[] = []): Operation | undefined {
  const definition = definitions.get(name);
  if (!definition) return undefined;
  const asked = spelling(name, args);
  let operation = built.get(asked);
  if (!operation) {
    const fresh = definition.build([...args]);
    operation = built.get(fresh.name) ?? fresh;
    built.set(asked, operation).set(operation.name, operation);
  }
  return operation;
}

export function isOperationTemplate(name: string): boolean {
  return definitions.get(name)?.isTemplate ?? false;
}

/** Every name that `findOperation` takes. */
export function operationNames(): readonly string[] {
  return names;
}
