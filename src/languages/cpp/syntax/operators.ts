import type { BinaryOp } from './ast.ts';
import type { Token } from './token.ts';

const loosestFirst = [',', '||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

export const precedence: ReadonlyMap<string, number> = new Map(
  loosestFirst.flatMap((level, rank) => level.split(' ').map((op) => [op, rank] as const)),
);

export function isBinaryOp(text: string): text is BinaryOp {
  return precedence.has(text);
}

/** The text of the token at `at`, with the `>>`, `>=` and `>>=` that the lexer leaves in pieces put together. */
export function operatorAt(tokens: readonly Token[], at: number): string {
  const text = tokens[at]?.text ?? '';
  if (text !== '>') return text;
  const touching = (offset: number): string => (tokens[at + offset]?.spaced === false ? tokens[at + offset].text : '');
  if (touching(1) === '>') return touching(2) === '=' ? '>>=' : '>>';
  return touching(1) === '=' ? '>=' : '>';
}

export function tokensIn(operator: string): number {
  return operator[0] === '>' ? operator.length : 1;
}
