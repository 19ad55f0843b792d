import type { Span } from '../../../machine/span.ts';

/** An `int` is a bigint and a `float` a number. `None` is null, and `...` undefined. */
export type Literal = string | bigint | number | boolean | null | undefined;

export interface Keyword {
  /** Absent for `**mapping`. */
  readonly name?: string;
  readonly value: Expr;
}

export interface Parameter {
  readonly name: string;
  readonly span: Span;
  readonly kind: 'positional' | 'either' | 'keyword' | 'rest' | 'keywords';
  readonly annotation?: Expr;
  readonly fallback?: Expr;
}

/** A `def` or a `lambda`. */
export interface Definition {
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  readonly params: readonly Parameter[];
  readonly body: readonly Statement[];
  readonly isGenerator: boolean;
  /** The names that its `:=` and its patterns assign. */
  readonly captures: readonly string[];
}

export interface Clause {
  /** Absent for an `if`. */
  readonly target?: Expr;
  readonly value: Expr;
}

/** One `{…}` of an f-string. */
export interface Field {
  readonly value: Expr;
  readonly conversion?: string;
  readonly spec: readonly (string | Field)[];
}

export type Expr = { readonly span: Span } & (
  | { readonly kind: 'constant'; readonly value: Literal }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'attribute'; readonly object: Expr; readonly name: string }
  | { readonly kind: 'subscript'; readonly object: Expr; readonly index: Expr }
  | { readonly kind: 'slice'; readonly parts: readonly (Expr | undefined)[] }
  | {
      readonly kind: 'call';
      readonly callee: Expr;
      readonly args: readonly Expr[];
      readonly keywords: readonly Keyword[];
    }
  | { readonly kind: 'binary' | 'boolean'; readonly op: string; readonly left: Expr; readonly right: Expr }
  | { readonly kind: 'unary'; readonly op: string; readonly operand: Expr }
  | { readonly kind: 'comparison'; readonly ops: readonly string[]; readonly operands: readonly Expr[] }
  | { readonly kind: 'conditional'; readonly condition: Expr; readonly then: Expr; readonly otherwise: Expr }
  | { readonly kind: 'lambda'; readonly definition: Definition }
  /** A dictionary's items are pairs, or starred mappings. */
  | { readonly kind: 'tuple' | 'list' | 'set' | 'dict'; readonly items: readonly Expr[] }
  | {
      readonly kind: 'comprehension';
      readonly makes: 'list' | 'set' | 'dict' | 'generator';
      readonly item: Expr;
      readonly clauses: readonly Clause[];
    }
  | { readonly kind: 'starred'; readonly value: Expr }
  | { readonly kind: 'formatted'; readonly parts: readonly (string | Field)[] }
  | { readonly kind: 'named'; readonly target: Expr; readonly value: Expr }
  | { readonly kind: 'yield'; readonly value?: Expr; readonly from: boolean }
  | { readonly kind: 'unsupported'; readonly what: string }
);

export interface Handler {
  readonly type?: Expr;
  readonly name?: string;
  readonly body: readonly Statement[];
}

export interface Imported {
  /** Dotted after `import`, and plain or `*` after `from`. */
  readonly name: string;
  readonly alias?: string;
}

type Block = readonly Statement[];

export type Statement = { readonly span: Span } & (
  | { readonly kind: 'expression'; readonly value: Expr }
  | { readonly kind: 'assign'; readonly targets: readonly Expr[]; readonly annotation?: Expr; readonly value?: Expr }
  | { readonly kind: 'update'; readonly target: Expr; readonly op: string; readonly value: Expr }
  | { readonly kind: 'while'; readonly condition: Expr; readonly body: Block; readonly otherwise: Block }
  | { readonly kind: 'if'; readonly condition: Expr; readonly body: Block; readonly otherwise: Block }
  | {
      readonly kind: 'for';
      readonly target: Expr;
      readonly items: Expr;
      readonly body: Block;
      readonly otherwise: Block;
    }
  | { readonly kind: 'with'; readonly value: Expr; readonly target?: Expr; readonly body: Block }
  | {
      readonly kind: 'try';
      readonly body: Block;
      readonly handlers: readonly Handler[];
      readonly otherwise: Block;
      readonly last: Block;
    }
  | { readonly kind: 'def'; readonly definition: Definition; readonly decorators: readonly Expr[] }
  | {
      readonly kind: 'class';
      readonly name: string;
      readonly bases: readonly Expr[];
      readonly keywords: readonly Keyword[];
      readonly body: Block;
      readonly decorators: readonly Expr[];
    }
  | { readonly kind: 'return'; readonly value?: Expr }
  | { readonly kind: 'raise'; readonly value?: Expr; readonly cause?: Expr }
  | { readonly kind: 'assert'; readonly condition: Expr; readonly message?: Expr }
  | { readonly kind: 'import'; readonly from?: string; readonly names: readonly Imported[] }
  | { readonly kind: 'global' | 'nonlocal'; readonly names: readonly string[] }
  | { readonly kind: 'delete'; readonly target: Expr }
  | { readonly kind: 'break' | 'continue' | 'pass' }
  /** It could not be read. `targets` are the names that it seems to assign. */
  | { readonly kind: 'broken'; readonly targets: readonly Expr[] }
);

type Having<N, K> = N extends { readonly kind: infer Kinds } ? (K extends Kinds ? N : never) : never;

export type Of<K extends (Expr | Statement)['kind']> = Having<Expr | Statement, K>;

export interface Program {
  readonly body: Block;
  readonly problems: readonly { readonly message: string; readonly span: Span }[];
}
