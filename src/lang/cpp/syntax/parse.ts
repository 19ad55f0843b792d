import type { Expr, ParseOptions, Statement, SyntaxProblem, TranslationUnit } from './ast.ts';
import { addStatement, eachStatement } from './block.ts';
import { Cursor, Mismatch } from './cursor.ts';
import { withoutDecorations } from './decoration.ts';
import { LimitError, limits } from './limits.ts';
import { preprocess } from './preprocessor.ts';
import { errorAt } from './token.ts';
import { typeOrExpression } from './type.ts';

function inOrder(problems: readonly SyntaxProblem[]): SyntaxProblem[] {
  const sorted = problems.toSorted(({ span: a }, { span: b }) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
  if (sorted.length <= limits.problems) return sorted;
  const rest = errorAt(
    sorted[limits.problems].span,
    `${sorted.length - limits.problems} more problems are not listed.`,
  );
  return [...sorted.slice(0, limits.problems), rest];
}

/** Runs `read` on the preprocessed text, and gives all the problems. */
function run(
  text: string,
  options: ParseOptions,
  sources: Map<string, string>,
  read: (p: Cursor) => void,
): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  let cursor: Cursor | undefined;
  try {
    cursor = new Cursor(withoutDecorations(preprocess(text, options, problems, sources)), options.library, problems);
    read(cursor);
  } catch (error) {
    if (error instanceof LimitError) return [...inOrder(problems), errorAt(error.span, error.message)];
    if (!cursor || !(error instanceof Mismatch)) throw error;
    problems.push(errorAt(cursor.tokens[error.at], error.message));
  }
  return inOrder(problems);
}

/** Past a limit, the body holds the top-level statements that were complete by then. */
export function parse(text: string, options: ParseOptions): TranslationUnit {
  const body: Statement[] = [];
  const sources = new Map<string, string>();
  const problems = run(text, options, sources, (p) => eachStatement(p, -1, () => addStatement(p, body)));
  return { body, problems, sources };
}

/** The whole text is one expression or one type. */
export function parseExpression(
  text: string,
  options: ParseOptions,
): { readonly expr?: Expr; readonly problems: readonly SyntaxProblem[] } {
  let expr: Expr | undefined;
  const problems = run(text, options, new Map(), (p) => {
    const read = typeOrExpression(p);
    p.accept(';');
    if (!p.atEnd()) p.expected('the end of the expression');
    expr = read;
  });
  return expr ? { expr, problems } : { problems };
}
