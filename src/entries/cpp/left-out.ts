import type { Trace } from '../../machine/trace.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { Cause } from '../../tensor/cause.ts';
import type { FunctionDecl, TranslationUnit } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';

/** The functions of the program that a kernel may run, going by names alone. */
function functionsFrom(kernel: string, all: readonly FunctionDecl[]): Set<FunctionDecl> {
  const reached = new Set(all.filter(({ name }) => name === kernel));
  for (const fn of reached) {
    const names = mentionedNames(fn);
    for (const other of all) if (names.has(other.name) || other.name.startsWith('operator')) reached.add(other);
  }
  return reached;
}

/** Device code behind an `#if` may have been left out only because a header was not found, so it is a gap. */
export function noteDoubtfulBranches({ body, doubtfulBranches }: TranslationUnit, trace: Trace): void {
  if (doubtfulBranches.length === 0) return;
  const functions: FunctionDecl[] = [];
  walk(body, (node) => void (node.kind === 'function' && functions.push(node)));
  const isIn = (kernel: string, place: Span): boolean =>
    [...functionsFrom(kernel, functions)].some(({ span }) => encloses(span, place));
  for (const { span, macro, header } of doubtfulBranches) {
    const { path } = trace.launches.find(({ kernel, inspected }) => inspected && isIn(kernel, span))?.inspected ?? {};
    const reason = `code is left out here because \`${macro}\` is not defined, but "${header}" was not found and may define it. Give its folder with -I`;
    if (path) trace.unfollowed.push({ span, path, cause: new Cause('unfollowed', reason) });
  }
}
