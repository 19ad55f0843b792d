import type { Expr } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { expandable, launchOpening } from './expression.ts';
import { operatorAt } from './operators.ts';
import type { Meaning } from './scope.ts';
import { words } from './token.ts';
import { typeOrExpression } from './type.ts';

/** Where a name stands: in an expression, where a type may begin, or where a `<` can be no comparison. */
export type Reading = 'expression' | 'maybeType' | 'certain';

const prefixOperators = words('* & && + - ++ -- ! ~ [');

/** A spaced `<` further than this from any `>` compares, or a long chain of comparisons would be read over and over. */
const spacedReach = 32;

function list(p: Cursor): Expr[] {
  const args: Expr[] = [];
  p.expect('<');
  if (!p.is('>')) {
    // nvcc takes a comma after the last.
    do args.push(expandable(p, typeOrExpression));
    while (p.accept(',') && !p.is('>'));
  }
  if (!p.accept('>')) p.expected("',' or '>'");
  return args;
}

function templateArguments(p: Cursor): readonly Expr[] {
  return p.once((p) => p.nested('template', list));
}

/** People write `a < b` and `f<b>`. Spacing decides only what the grammar and the declarations leave open. */
function spacedLikeOperator(p: Cursor, at: number): boolean {
  const after = p.tokenAt(at + 1);
  return p.tokens[at].spaced && after.spaced && !after.startsLine;
}

function holdsOneOperand(p: Cursor, opening: number): boolean {
  const closing = p.partner[opening];
  for (let at = opening + 1; at < closing; at = Math.max(at, p.partner[at]) + 1) {
    if (p.tokens[at].text === ',') return false;
  }
  return closing > opening + 1;
}

/** Whether `name<args>`, just read, is more likely that than two comparisons, given the token after it. */
function fits(p: Cursor, args: readonly Expr[], reading: Reading, nameAt: number, opening: number): boolean {
  const { text, kind } = p.token;
  if (operatorAt(p.tokens, p.at - 1) !== '>') return text === '>' && p.angle !== 'none';
  if (text === '::' || args.length === 0) return true;
  const spaced = spacedLikeOperator(p, opening);
  const operandFollows = kind !== 'punctuator' && kind !== 'end' && !p.token.startsLine;
  if (operandFollows && reading === 'expression') return false;
  if (!operandFollows && text !== '(' && !prefixOperators.has(text)) return true;

  const logical = args.some((arg) => arg.kind === 'binary' && (arg.op === '&&' || arg.op === '||'));
  if (spaced) return !logical && (args.length === 1 || !p.peek(-1).spaced);
  if (!logical || args.length > 1 || reading === 'maybeType') return true;
  if (text !== '(') return false;
  const before = p.tokenAt(opening - 2).text;
  const startsStatement = nameAt === 0 || [';', '{', '}', ')', 'else'].includes(p.tokens[nameAt - 1].text);
  return (startsStatement && p.afterGroup(p.at)?.text === ';') || before === '::' || !holdsOneOperand(p, p.at);
}

/** At a `<` after the name that begins at `nameAt`: its template arguments, or nothing if the `<` compares. */
export function argumentsAfterName(
  p: Cursor,
  reading: Reading,
  meaning: Meaning | undefined,
  nameAt: number,
): readonly Expr[] | undefined {
  const opening = p.at;
  if (p.peek().text[0] === '<' && launchOpening(p) > 0) return undefined;
  if (reading === 'certain') return templateArguments(p);
  if (meaning?.template) {
    // A fragment may use a `size` or a `rank` of its own without declaring it.
    const common = meaning.kind === 'function' && /^[a-z]/.test(p.peek(-1).text);
    const doubtful = common && (spacedLikeOperator(p, opening) || !p.angleAhead[opening]);
    if (!doubtful) return templateArguments(p);
  }
  if (meaning?.kind === 'variable' || !p.angleAhead[opening]) return undefined;
  // In `conditional_t<N < 4, A, B>` a tentative list would take the outer `>` for its own.
  if (spacedLikeOperator(p, opening) && (p.angle === 'template' || p.angleAhead[opening] > spacedReach))
    return undefined;
  return p.attempt(() => {
    const args = templateArguments(p);
    return fits(p, args, reading, nameAt, opening) ? args : undefined;
  });
}
