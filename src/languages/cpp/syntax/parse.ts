import type { Expr, LibrarySyntax, ParseOptions, Statement, SyntaxProblem, TranslationUnit } from './ast.ts';
import { addStatement, eachStatement } from './block.ts';
import { Cursor, Mismatch } from './cursor.ts';
import { withoutDecorations } from './decoration.ts';
import { syntaxWith } from './dependency.ts';
import { expandList, newExpansion } from './expansion.ts';
import type { HeaderDeclaration } from './header.ts';
import { lex } from './lexer.ts';
import { LimitError, limits } from './limits.ts';
import { type Needs, preprocess } from './preprocessor.ts';
import { type Token, errorAt } from './token.ts';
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

interface Preprocessed {
  readonly tokens: readonly Token[];
  /** Set if the includes have taught the parser more names. */
  readonly library?: LibrarySyntax;
}

/** Runs `read` on the preprocessed tokens, and gives all the problems. */
function run(
  options: Pick<ParseOptions, 'file' | 'library'>,
  preprocessed: (problems: SyntaxProblem[]) => Preprocessed,
  read: (p: Cursor) => void,
): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  let cursor: Cursor | undefined;
  try {
    const { tokens, library = options.library } = preprocessed(problems);
    cursor = new Cursor(withoutDecorations(tokens), library, problems);
    read(cursor);
  } catch (error) {
    if (error instanceof LimitError) return [...inOrder(problems), errorAt(error.span, error.message)];
    const place = cursor?.token ?? { file: options.file, line: 1, column: 1, endLine: 1, endColumn: 1 };
    if (error instanceof Mismatch) problems.push(errorAt(cursor?.tokens[error.at] ?? place, error.message));
    // A small stack may give out before the nesting limit, and the caller's `include` may throw.
    else problems.push(errorAt(place, `Reading stopped here: ${error instanceof Error ? error.message : error}`));
  }
  return inOrder(problems);
}

const into =
  (body: Statement[]) =>
  (p: Cursor): void =>
    eachStatement(p, -1, () => addStatement(p, body));

/** Past a limit, the body holds the top-level statements that were complete by then. */
export function parse(text: string, options: ParseOptions): TranslationUnit {
  const body: Statement[] = [];
  const sources = new Map<string, string>();
  let dependency: TranslationUnit['dependency'];
  let needs: Needs = { architecture: 0, leftOutBelow: new Set(), doubtfulBranches: [], architectureBranches: [] };
  const read = (found: SyntaxProblem[]): Preprocessed => {
    const {
      tokens,
      dependency: { index, sources: headers },
      ...needed
    } = preprocess(text, options, found, sources);
    needs = needed;
    if (headers.size === 0) return { tokens };
    dependency = { index, sources: headers };
    return { tokens, library: syntaxWith(options.library, index, ({ names }) => /^[A-Z][a-z]+[A-Z]|_/.test(names[0])) };
  };
  const problems = run(options, read, into(body));
  return { body, problems, sources, ...needs, ...(dependency && { dependency }) };
}

export function parseDeclaration(
  declaration: HeaderDeclaration,
  library: LibrarySyntax,
): Pick<TranslationUnit, 'body' | 'problems'> {
  const { text, file, macros } = declaration;
  const body: Statement[] = [];
  const tokens = (found: SyntaxProblem[]): Preprocessed => ({
    tokens: expandList(newExpansion(macros, found), lex(text, file, found, declaration)),
  });
  return { body, problems: run({ file, library }, tokens, into(body)) };
}

/** The whole text is one expression or one type. */
export function parseExpression(
  text: string,
  options: ParseOptions,
): { readonly expr?: Expr; readonly problems: readonly SyntaxProblem[] } {
  let expr: Expr | undefined;
  const problems = run(
    options,
    (found) => preprocess(text, options, found, new Map()),
    (p) => {
      const read = typeOrExpression(p);
      p.accept(';');
      if (!p.atEnd()) p.expected('the end of the expression');
      expr = read;
    },
  );
  return expr ? { expr, problems } : { problems };
}
