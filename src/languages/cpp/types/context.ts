import type { Machine } from '../../../machine/machine.ts';
import type { Span } from '../../../machine/span.ts';
import type { ValueType } from '../../../machine/type.ts';
import type { Result, Value } from '../../../machine/value.ts';
import {
  type Expr,
  type Name,
  PRELUDE_FILE,
  type Statement,
  type TranslationUnit,
  type VariableDecl,
} from '../syntax/ast.ts';
import type { Scope, Template } from './scope.ts';

/** Where a name stands, which says what to assume if the paste does not declare it. */
export type Role = 'value' | 'callee' | 'type' | 'argument';

/** Types are values, so working one out runs code. This is all that the type system asks of the run that it serves. */
export interface TypeContext {
  readonly m: Machine;
  readonly unit: TranslationUnit;
  /** The program's specializations of the templates that are built in, by name. */
  readonly specializedBuiltIns: Map<string, Template>;
  /** The function or struct whose declarations are running. */
  owner: string;
  /** How many templates are being instantiated, one inside the other. */
  instantiations: number;
  /** Set while an outer instance will tell of errors at the program's line. */
  isRelaying: boolean;
  /** How many have been instantiated in all. */
  instances: number;
  /** Says where the run is. What library code does is put down to the line that called it. */
  at(span: Span): void;
  /** The source text of a span, on one line. */
  textOf(span: Span): string;
  /** The place or the value that an expression gives. */
  resultOf(node: Expr, scope: Scope, role?: Role): Result;
  evaluate(node: Expr, scope: Scope, role?: Role): Value;
  conditionOf(node: Expr, scope: Scope): Value;
  templateArgs(nodes: readonly Expr[], scope: Scope): Value[];
  /** The name without its own template arguments. */
  findName(node: Name, scope: Scope, role: Role): Result;
  execute(node: Statement, scope: Scope): void;
  createVariable(decl: VariableDecl, scope: Scope): Result;
  initialValue(decl: VariableDecl, scope: Scope): Value;
  /** The number or pointer that a struct converts to. */
  builtInValue(result: Result): Value;
  /** A name of CuTe's that is built in. */
  cuteName(name: string): Result | undefined;
  /** What a struct inherits from the CuTe value that it derives from. */
  inheritedMember(base: ValueType, name: string): Result | undefined;
}

/** Whether the file is a library's header, whose declarations are only worked out where they are needed. */
export function isLibraryFile({ unit }: TypeContext, file: string): boolean {
  return file === PRELUDE_FILE || !!unit.dependency?.sources.has(file);
}
