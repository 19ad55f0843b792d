import { spelling } from './definition.ts';
import { narrowMmas } from './narrow-mma.ts';
import type { Definition, OpArgument, Operation } from './operation.ts';
import { TENSOR_CORE_MMAS } from './tensor-core-mma.ts';
import { THREAD_COPIES } from './thread-copy.ts';
import { THREAD_MMAS } from './thread-mma.ts';
import { tmaCopies } from './tma-copy.ts';
import { tmemCopies } from './tmem-copy.ts';
import { tmemMmas } from './tmem-mma.ts';
import { WARP_COPIES } from './warp-copy.ts';
import { warpgroupMmas } from './warpgroup-mma.ts';

/** No two atoms differ in their namespace alone, so it is left out of every look-up. */
export function unqualified(name: string): string {
  return name.slice(name.lastIndexOf(':') + 1);
}

/** Definitions that are made when a name that may be theirs is first looked up. */
class StorageArea {
  private made: ReadonlyMap<string, Definition> | undefined;

  constructor(
    readonly pattern: RegExp,
    private readonly make: () => Iterable<Definition>,
  ) {}

  get byName(): ReadonlyMap<string, Definition> {
    return (this.made ??= new Map(
      [...this.make()].flatMap((definition) =>
        [definition.name, definition.alias ?? definition.name].map((name) => [unqualified(name), definition] as const),
      ),
    ));
  }
}

const SHELVES: readonly StorageArea[] = [
  new StorageArea(/^/, () => [...THREAD_MMAS, ...TENSOR_CORE_MMAS, ...THREAD_COPIES, ...WARP_COPIES]),
  new StorageArea(/_TMA_|_BULK_/, tmaCopies),
  new StorageArea(/_64x/, warpgroupMmas),
  new StorageArea(/^SM1/, () => [...tmemMmas(), ...narrowMmas(), ...tmemCopies()]),
];

export function findDefinition(name: string): Definition | undefined {
  const key = unqualified(name);
  for (const storage of SHELVES) {
    const found = storage.pattern.test(key) ? storage.byName.get(key) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** By the spelling that was asked for, and by the operation's own name, so that defaulted arguments give one object. */
const built = new Map<string, Operation>();

/** The operation of that name. Throws a CuteError for arguments that the real one refuses. */
export function findOperation(name: string, args: readonly OpArgument[] = []): Operation | undefined {
  const definition = findDefinition(name);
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
  return findDefinition(name)?.parameters !== undefined;
}

export function allDefinitions(): readonly Definition[] {
  return SHELVES.flatMap((storage) => [...new Set(storage.byName.values())]);
}

/** Every class and class template, by the name that CuTe's traits give it. */
export function operationNames(): readonly string[] {
  return allDefinitions().map(({ name }) => name);
}
