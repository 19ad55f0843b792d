import { drain } from '../../runtime/signals.ts';
import type { Result } from '../../runtime/value.ts';
import type { Context } from '../context.ts';
import { onHost } from '../declaration.ts';
import type { UserRecord } from '../record.ts';
import { executeAll } from '../statement.ts';
import type { Statement } from '../syntax/ast.ts';
import { parse } from '../syntax/parse.ts';
import { builtInSyntax } from './names.ts';
import { PRELUDE_TEXT } from './prelude-text.ts';

// The parts of CUDA, CUTLASS and the standard library that are plain structs and functions are written in C++, so that
// layout, copying and deduction work for them as they do for the program's own.

export const PRELUDE_FILE = '<library>';

let declarations: Map<string, Statement[]> | undefined;

export function preludeDeclarations(): ReadonlyMap<string, readonly Statement[]> {
  if (!declarations) {
    const unit = parse(PRELUDE_TEXT, { file: PRELUDE_FILE, defines: [], library: builtInSyntax });
    if (unit.problems.length > 0)
      throw new Error(`the prelude does not parse: line ${unit.problems[0].span.line}: ${unit.problems[0].message}`);
    declarations = new Map();
    for (const statement of unit.body) {
      const name = 'name' in statement ? statement.name : undefined;
      if (name !== undefined) declarations.set(name, [...(declarations.get(name) ?? []), statement]);
    }
  }
  return declarations;
}

/** Each name is declared when a run first uses it. */
export function preludeName(cx: Context, name: string): Result | undefined {
  const { names } = cx.prelude;
  const statements = names.has(name) ? undefined : preludeDeclarations().get(name);
  if (statements) onHost(cx, '', () => drain(executeAll(cx, statements, cx.prelude)));
  return names.get(name) as Result | undefined;
}

export function preludeRecord(cx: Context, name: string): UserRecord {
  return preludeName(cx, name) as UserRecord;
}
