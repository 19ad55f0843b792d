import type { SyntaxProblem } from './ast.ts';
import { lex } from './lexer.ts';
import { errorAt, isWord, quote, type Token } from './token.ts';

export interface Macro {
  /** Positions by name; absent for an object-like macro. A variadic one's last parameter takes the remaining arguments. */
  readonly params?: ReadonlyMap<string, number>;
  readonly variadic: boolean;
  readonly body: readonly Token[];
}

export interface Macros {
  get(name: string): Macro | undefined;
  has(name: string): boolean;
  set(name: string, macro: Macro): void;
  delete(name: string): void;
}

/** Enters the definition that follows `#define`, or says what is wrong with it. */
export function define(macros: Macros, line: readonly Token[], directive: Token): SyntaxProblem | undefined {
  const [name, opening] = line;
  if (!name || !isWord(name)) return errorAt(name ?? directive, '#define needs the name of a macro.');
  if (opening?.text !== '(' || opening.spaced) {
    macros.set(name.text, { variadic: false, body: line.slice(1) });
    return undefined;
  }
  const params: string[] = [];
  let variadic = false;
  let at = 2;
  while (line[at]?.text !== ')') {
    if (params.length > 0 && line[at]?.text === ',' && !variadic) at++;
    else if (params.length > 0) return errorAt(line[at] ?? opening, `The parameters of ${quote(name)} need a ')'.`);
    const param = line[at];
    if (param && isWord(param)) params.push(line[at++].text);
    else if (param?.text === '...') params.push('__VA_ARGS__');
    else return errorAt(param ?? opening, `Expected the name of a parameter of ${quote(name)}.`);
    variadic = line[at]?.text === '...';
    if (variadic) at++;
  }
  const positions = new Map(params.map((param, position) => [param, position]));
  if (positions.size < params.length) return errorAt(name, `Two parameters of ${quote(name)} have the same name.`);
  macros.set(name.text, { params: positions, variadic, body: line.slice(at + 1) });
  return undefined;
}

export function defineFromText(macros: Macros, text: string): SyntaxProblem | undefined {
  const tokens = lex(text, '', []);
  return define(macros, tokens.slice(0, -1), tokens[0]);
}

/** `own` stands in front of `shared`, and takes every change. */
export function layered(shared: Pick<Macros, 'get' | 'has'>, own: Map<string, Macro>): Macros {
  return {
    get: (name) => own.get(name) ?? shared.get(name),
    has: (name) => own.has(name) || shared.has(name),
    set: (name, macro) => own.set(name, macro),
    delete: (name) => own.delete(name),
  };
}
