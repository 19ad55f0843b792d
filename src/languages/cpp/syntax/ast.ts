import type { Include } from '../../../machine/include.ts';
import type { Span } from '../../../machine/span.ts';
import type { HeaderIndex } from './header.ts';
import type { Macro, Macros } from './macro.ts';
import type { Token } from './token.ts';

// Types are values to the interpreter, so a type is an expression here too. `Foo(x)` is a call and `Foo<A>` a name
// whether Foo and A turn out to be types, functions or constants. Parentheses leave no node.

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
  /** Set on a type. It has no node of its own, since it changes no value and picks no overload here. */
  readonly isVolatile?: boolean;
}

/** `name`, `name<args>`, `scope::name<args>`. An operator function is named like `operator()` or `operator+`. */
export interface Name extends Node<'name'> {
  /** What stands before the last `::`: a name or a decltype. `::x` has no scope, and `global` set. */
  readonly scope?: Expr;
  readonly global?: boolean;
  readonly name: string;
  readonly args?: readonly Expr[];
}

export interface Member extends Node<'member'> {
  readonly object: Expr;
  /** The `Base` of `x.Base::name`. */
  readonly scope?: Expr;
  readonly name: string;
  readonly args?: readonly Expr[];
  readonly arrow: boolean;
}

export interface Call extends Node<'call'> {
  readonly callee: Expr;
  readonly args: readonly Expr[];
}

/** `callee<<<config>>>(args)` */
export interface Launch extends Node<'launch'> {
  readonly callee: Expr;
  readonly config: readonly Expr[];
  readonly args: readonly Expr[];
}

/** `T{a, b}`, or a bare `{a, b}`. `designators[i]` is the `x` of `.x = a`. */
export interface Braces extends Node<'braces'> {
  readonly type?: Expr;
  readonly items: readonly Expr[];
  readonly designators?: readonly (string | undefined)[];
}

export interface Capture {
  readonly name: string;
  readonly byReference: boolean;
  readonly init?: Expr;
}

export interface Lambda extends Node<'lambda'> {
  readonly defaultCapture?: '&' | '=';
  readonly captures: readonly Capture[];
  readonly fn: FunctionDecl;
}

/** `(pack op ...)` is a right fold, `(... op pack)` a left one; either may have an `init`. */
export interface Fold extends Node<'fold'> {
  readonly op: BinaryOp;
  readonly side: 'left' | 'right';
  readonly pattern: Expr;
  readonly init?: Expr;
}

/** `requires (params) { … }`. `formed` must be well formed, and then `holds` must be true, where each is given. */
export interface Requires extends Node<'requires'> {
  readonly params: readonly Param[];
  readonly requirements: readonly { readonly formed?: Expr; readonly holds?: Expr }[];
}

export type ArithmeticOp = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>';
export type BinaryOp = ArithmeticOp | '==' | '!=' | '<' | '>' | '<=' | '>=' | '&&' | '||' | ',';

/** The one spelling of each built-in type: `long long int` is `long long`, and `unsigned` is `unsigned int`. */
export type Fundamental =
  | 'void'
  | 'bool'
  | 'char'
  | 'signed char'
  | 'unsigned char'
  | 'short'
  | 'unsigned short'
  | 'int'
  | 'unsigned int'
  | 'long'
  | 'unsigned long'
  | 'long long'
  | 'unsigned long long'
  | 'float'
  | 'double';

export type Expr =
  | Name
  | Member
  | Call
  | Launch
  | Braces
  | Lambda
  | Fold
  | Requires
  /** `type` follows from the value, base and suffix, as in C++ on LP64. `userSuffix` is the `_c` of `4_c`. */
  | (Node<'integer'> & { readonly value: bigint; readonly type: Fundamental; readonly userSuffix?: string })
  | (Node<'float'> & { readonly value: number; readonly type: 'float' | 'double'; readonly userSuffix?: string })
  | (Node<'char'> & { readonly value: number })
  /** Escapes are resolved and adjacent literals joined. */
  | (Node<'string'> & { readonly value: string })
  | (Node<'bool'> & { readonly value: boolean })
  | Node<'nullptr'>
  | Node<'this'>
  /** Valid C++ that kernels do without. It gives an unknown. */
  | (Node<'refused'> & { readonly what: string })
  | (Node<'index'> & { readonly object: Expr; readonly index: Expr })
  | (Node<'unary'> & { readonly op: '+' | '-' | '!' | '~' | '*' | '&'; readonly operand: Expr })
  | (Node<'increment'> & { readonly op: '+' | '-'; readonly prefix: boolean; readonly operand: Expr })
  | (Node<'binary'> & { readonly op: BinaryOp; readonly left: Expr; readonly right: Expr })
  /** `op` is the `+` of `+=`, and absent for `=`. */
  | (Node<'assign'> & { readonly op?: ArithmeticOp; readonly target: Expr; readonly value: Expr })
  | (Node<'conditional'> & { readonly condition: Expr; readonly then: Expr; readonly otherwise: Expr })
  /** `(T)x` and the named casts. */
  | (Node<'cast'> & { readonly type: Expr; readonly operand: Expr; readonly reinterprets?: boolean })
  | (Node<'sizeof' | 'alignof'> & { readonly operand: Expr })
  | (Node<'packSize'> & { readonly name: string })
  /** `pattern...`, in a list of arguments, template arguments, initialisers or bases. */
  | (Node<'expand'> & { readonly pattern: Expr })
  /** `new T(args)`, `new T{args}`, `new T[count]` or `new (place) T`. */
  | (Node<'new'> & {
      readonly type: Expr;
      readonly place?: Expr;
      readonly count?: Expr;
      readonly args?: readonly Expr[];
    })
  | (Node<'delete' | 'throw'> & { readonly operand?: Expr })
  | (Node<'fundamental'> & { readonly name: Fundamental })
  /** `auto`, `Concept auto`, and `decltype(auto)` with `exact` set. */
  | (Node<'auto'> & { readonly exact?: boolean; readonly concept?: Name })
  /** `parenthesized` is set for `decltype((x))`. */
  | (Node<'decltype'> & { readonly operand: Expr; readonly parenthesized?: boolean })
  /** `__restrict__` leaves no node. */
  | (Node<'const'> & { readonly of: Expr })
  | (Node<'pointer'> & { readonly of: Expr })
  | (Node<'reference'> & { readonly of: Expr; readonly rvalue: boolean })
  /** `T a[2][3]` is an array of 2 arrays of 3. */
  | (Node<'array'> & { readonly of: Expr; readonly length?: Expr })
  | (Node<'functionType'> & { readonly returns: Expr; readonly params: readonly Expr[] });

export interface TemplateParam {
  readonly span: Span;
  readonly name?: string;
  /** The type of a non-type parameter; absent for `class T` and `template <…> class T`. */
  readonly type?: Expr;
  readonly pack: boolean;
  readonly fallback?: Expr;
  /** The `Concept<args>` of `template <Concept<args> T>`. */
  readonly concept?: Name;
}

export interface Param {
  /** Of the name, if there is one. */
  readonly span: Span;
  readonly name?: string;
  readonly type: Expr;
  readonly pack: boolean;
  readonly fallback?: Expr;
}

export type Specifier =
  | 'virtual'
  | 'static'
  | 'extern'
  | 'constexpr'
  | 'mutable'
  | 'explicit'
  | 'friend'
  | '__no_unique_address__'
  | '__managed__'
  | '__global__'
  | '__device__'
  | '__host__'
  | '__shared__'
  | '__constant__';

/** `= x` has one argument. `= {…}` and `{…}` both have one, a `braces` node with no type. */
export interface Initializer {
  readonly style: 'equals' | 'parens';
  readonly args: readonly Expr[];
}

/** `expands` is set for `Bases(args)...`. */
export interface MemberInitializer {
  readonly target: Name;
  readonly init: Initializer;
  readonly expands?: boolean;
}

interface Templated {
  /** Empty for `template <>`. */
  readonly template?: readonly TemplateParam[];
  /** The arguments after the name, in a full or partial specialisation. */
  readonly specializes?: readonly Expr[];
  /** The conditions of its `requires` clauses, and of the concepts that introduce its template parameters. */
  readonly constraints?: readonly Expr[];
}

/** One declarator: `int a, *b;` gives two of these, in a `group`. */
export interface VariableDecl extends Node<'variable'>, Templated {
  readonly name: string;
  readonly nameSpan: Span;
  /** As for a function: the `S` of `int S::n = 1;`. */
  readonly owner?: Name;
  readonly ownerTemplate?: readonly TemplateParam[];
  readonly type: Expr;
  readonly specifiers: readonly Specifier[];
  /** Set for a concept, which is false where its condition is ill-formed. */
  readonly concept?: boolean;
  /** From `alignas`, `__align__` or `__attribute__((aligned))`. */
  readonly alignment?: Expr;
  /** The most bytes of alignment that it may have, from `__attribute__((packed))`. */
  readonly packing?: number;
  /** Of a bit-field. One that has no name has the empty one. */
  readonly width?: Expr;
  readonly init?: Initializer;
}

/** `auto [a, b] = init;` */
export interface BindingDecl extends Node<'bindings'> {
  readonly names: readonly { readonly name: string; readonly span: Span }[];
  readonly type: Expr;
  /** Absent in a range-for. */
  readonly init?: Expr;
}

export interface FunctionDecl extends Node<'function'>, Templated {
  /** `constructor`, `destructor` and `conversion` (`operator T`, with T in `returns`) are named so. */
  readonly name: string;
  readonly nameSpan: Span;
  /** The `S` of an out-of-line `S::f`. */
  readonly owner?: Name;
  /** The `template <…>` of that `S<…>`. */
  readonly ownerTemplate?: readonly TemplateParam[];
  /** The trailing return type, where there is one. Absent for constructors, and for lambdas that give none. */
  readonly returns?: Expr;
  readonly params: readonly Param[];
  /** Ends in a C-style `...`. */
  readonly variadic: boolean;
  readonly specifiers: readonly Specifier[];
  /** What follows the parameters of a method. A lambda is `const` unless it is `mutable`. */
  readonly qualifiers?: readonly ('const' | '&' | '&&')[];
  /** `= default` or `= delete`. */
  readonly defined?: 'default' | 'delete';
  readonly launchBounds?: readonly Expr[];
  readonly clusterDims?: readonly Expr[];
  readonly memberInits?: readonly MemberInitializer[];
  /** Absent for a prototype and for `= delete`; empty for `= default`. */
  readonly body?: Block;
}

export interface StructDecl extends Node<'struct'>, Templated {
  /** Absent only for an anonymous struct or union whose members join the enclosing one; other unnamed ones get a made-up name. */
  readonly name?: string;
  readonly nameSpan: Span;
  /** The `a` of `struct a::S {…}`. */
  readonly owner?: Expr;
  readonly union: boolean;
  readonly alignment?: Expr;
  /** The most bytes of alignment that a field may have, from `#pragma pack` or `__attribute__((packed))`. */
  readonly packing?: number;
  readonly bases: readonly Expr[];
  /** Absent for a forward declaration. */
  readonly members?: readonly Statement[];
}

export interface EnumDecl extends Node<'enum'> {
  readonly name?: string;
  readonly scoped: boolean;
  readonly underlying?: Expr;
  readonly members: readonly { readonly name: string; readonly span: Span; readonly value?: Expr }[];
}

/** `using name = type;` and `typedef type name;` */
export interface AliasDecl extends Node<'alias'>, Templated {
  /** Set in a function that does not name it again. */
  readonly isUnused?: boolean;
  readonly name: string;
  readonly nameSpan: Span;
  readonly type: Expr;
}

export interface Block extends Node<'block'> {
  readonly body: readonly Statement[];
  /** The `catch` blocks after a `try`. They are never run. */
  readonly handlers?: readonly Block[];
}

/** `if (init; condition)`. A declaring condition, `if (int x = f())`, is an `init` and then the name `x`. */
export interface If extends Node<'if'> {
  readonly constexpr: boolean;
  readonly init?: Statement;
  readonly condition: Expr;
  readonly then: Statement;
  readonly otherwise?: Statement;
}

/** `for`, `while`, and `do … while` with `testsLast` set. */
export interface Loop extends Node<'loop'> {
  readonly init?: Statement;
  readonly condition?: Expr;
  readonly step?: Expr;
  readonly body: Statement;
  readonly testsLast: boolean;
}

export interface RangeLoop extends Node<'rangeLoop'> {
  readonly variable: VariableDecl | BindingDecl;
  readonly range: Expr;
  readonly body: Statement;
}

/** A section's `value` is absent for `default`. Control falls from each section into the next. */
export interface Switch extends Node<'switch'> {
  readonly subject: Expr;
  readonly sections: readonly { readonly value?: Expr; readonly body: readonly Statement[] }[];
}

export interface AsmOperand {
  readonly constraint: string;
  readonly value: Expr;
}

export interface Asm extends Node<'asm'> {
  readonly text: string;
  readonly outputs: readonly AsmOperand[];
  readonly inputs: readonly AsmOperand[];
}

/** Any statement may stand at the top of a file or namespace, since a paste may be a fragment of a function. */
export type Statement =
  | VariableDecl
  | BindingDecl
  | FunctionDecl
  | StructDecl
  | EnumDecl
  | AliasDecl
  | Block
  | If
  | Loop
  | RangeLoop
  | Switch
  | Asm
  /** Statements that share the enclosing scope: several declarators, `struct S {…} s;`, `extern "C" {…}`; none for `;`. */
  | (Node<'group'> & { readonly body: readonly Statement[] })
  /** `name` is absent for an anonymous or inline namespace; `namespace a::b` is two nested ones. */
  | (Node<'namespace'> & { readonly name?: string; readonly body: readonly Statement[] })
  | (Node<'usingNamespace'> & { readonly target: Name })
  /** `using a::b;`, and `namespace name = target;` */
  | (Node<'using'> & { readonly name: string; readonly target: Name })
  /** `template void f<int>(int*);` */
  | (Node<'instantiation'> & { readonly of: FunctionDecl })
  | (Node<'staticAssert'> & { readonly condition: Expr; readonly message?: string })
  | (Node<'expression'> & { readonly value: Expr })
  | (Node<'return'> & { readonly value?: Expr })
  | Node<'break' | 'continue'>
  | (Node<'goto'> & { readonly label: string })
  /** Stands before the statement that it labels, in the same list. */
  | (Node<'label'> & { readonly name: string })
  /** Text that could not be read. `declares` lists the names it seems to declare. */
  | (Node<'broken'> & { readonly declares: readonly { readonly name: string; readonly span: Span }[] });

export interface SyntaxProblem {
  readonly severity: 'error' | 'warning' | 'info';
  readonly span: Span;
  readonly message: string;
  /** Set if it is no fault of the text, but a statement was not read. */
  readonly hidesCode?: boolean;
}

/** An `#if` that leaves out code with memory accesses or calls, and tests a macro that a missing header may define. */
export interface DoubtfulBranch {
  readonly span: Span;
  readonly macro: string;
  readonly header: string;
}

/** An `#if` that compares the architecture, and leaves out code with accesses, calls or definitions, or a use of `__CUDA_ARCH__` as a number. */
export interface ArchitectureBranch {
  readonly span: Span;
  /** The oldest for which its conditions come out otherwise than for all before it. */
  architecture: number;
  declaresShared?: boolean;
}

export interface TranslationUnit {
  readonly body: readonly Statement[];
  readonly problems: readonly SyntaxProblem[];
  /** The text of the main file and of each included one, by the name that spans use. */
  readonly sources: ReadonlyMap<string, string>;
  /** The newest that its PTX needs, or that its use of shared memory is kept for with `#if`. 0 if any will do. */
  readonly architecture: number;
  /** The architectures that the `#if` around some statement that is left out asks for. */
  readonly leftOutBelow: ReadonlySet<number>;
  readonly doubtfulBranches: readonly DoubtfulBranch[];
  readonly architectureBranches: readonly ArchitectureBranch[];
  /** Those at the end of the text, and the names that a condition asked for while they were not defined. */
  readonly macros?: { readonly defined: Pick<Macros, 'get'>; readonly unset: readonly Token[] };
  /** The headers of the user's CUTLASS, if the text includes one that is not built in. */
  readonly dependency?: { readonly index: HeaderIndex; readonly sources: ReadonlyMap<string, string> };
}

/** What the parser needs to know of an unqualified name that the text does not declare. */
export interface LibrarySyntax {
  isType(name: string): boolean;
  isTemplate(name: string): boolean;
  isConcept?(name: string): boolean;
  /** The macros that a built-in header defines. Nothing for any other path. */
  macrosOf?(path: string): ReadonlyMap<string, Macro> | undefined;
}

export interface ParseOptions {
  readonly file: string;
  /** Macro definitions, each as it would follow `#define `. */
  readonly defines: readonly string[];
  readonly library: LibrarySyntax;
  /** Finds an included file. An include that it does not find is passed over. */
  readonly include?: Include;
}

/** The file that the spans of the built-in headers name. */
export const PRELUDE_FILE = '<library>';
