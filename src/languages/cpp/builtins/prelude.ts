import { drain } from '../../../machine/signals.ts';
import type { Result } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { onHost } from '../types/declaration.ts';
import type { UserRecord } from '../types/record.ts';
import { Scope } from '../types/scope.ts';
import { executeAll } from '../compile/statement.ts';
import type { ParseOptions, Statement } from '../syntax/ast.ts';
import { parse } from '../syntax/parse.ts';
import { headerText } from './headers.ts';
import { isHopperName } from './pipeline-names.ts';
import { builtInSyntax, librarySyntax } from './names.ts';

// The parts of CUDA, CUTLASS and the standard library that are plain structs and functions are written in C++, so that
// layout, copying and deduction work for them as they do for the program's own.

export const PRELUDE_FILE = '<library>';

export type Declarations = ReadonlyMap<string, readonly Statement[]>;

export function declarationsOf(text: string, library: ParseOptions['library']): Declarations {
  const { body, problems } = parse(text, { file: PRELUDE_FILE, defines: [], library });
  if (problems.length > 0)
    throw new Error(`the prelude does not parse: line ${problems[0].span.line}: ${problems[0].message}`);
  const declarations = new Map<string, Statement[]>();
  for (const statement of body) {
    const name = 'name' in statement ? statement.name : undefined;
    if (name !== undefined) declarations.set(name, [...(declarations.get(name) ?? []), statement]);
  }
  return declarations;
}

let common: Declarations | undefined;
let standard: Declarations | undefined;

export function preludeDeclarations(): Declarations {
  return (common ??= declarationsOf(headerText('common'), builtInSyntax));
}

let hopper: Declarations | undefined;

export function hopperDeclarations(): Declarations {
  return (hopper ??= declarationsOf(headerText('pipelines'), librarySyntax));
}

/** Each name is declared when a run first uses it. */
export function preludeName(cx: Context, name: string): Result | undefined {
  const { names } = cx.prelude;
  const statements = names.has(name)
    ? undefined
    : (isHopperName(name) ? hopperDeclarations() : preludeDeclarations()).get(name);
  if (statements) onHost(cx, '', () => drain(executeAll(cx, statements, cx.prelude)));
  return names.get(name) as Result | undefined;
}

/** Each has a scope of its own, so that `std::size` does not hide CuTe's `size` from the rest of the prelude. */
export function standardName(cx: Context, name: string): Result | undefined {
  const { names } = cx.prelude;
  const key = `std::${name}`;
  const statements = names.has(key)
    ? undefined
    : (standard ??= declarationsOf(headerText('standard'), librarySyntax)).get(name);
  if (statements) {
    const scope = new Scope(cx.prelude);
    onHost(cx, '', () => drain(executeAll(cx, statements, scope)));
    names.set(key, scope.names.get(name) as Result);
  }
  return names.get(key) as Result | undefined;
}

export function preludeRecord(cx: Context, name: string): UserRecord {
  return preludeName(cx, name) as UserRecord;
}
