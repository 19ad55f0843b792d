import type { Block, Statement } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { recovering } from './recovery.ts';
import { newScope } from './scope.ts';
import { atLabel, statement } from './statement.ts';
import { accessWords } from './struct.ts';
import { cover, errorAt, warningAt } from './token.ts';

/** A block that has no `}` ends where the indentation comes back, unless its text is not indented at all. */
function dedented(p: Cursor, opening: number): boolean {
  const { token } = p;
  const margin = p.margin[opening];
  if (p.partner[opening] >= 0 || !token.startsLine || token.indent > margin) return false;
  if (accessWords.has(token.text) || token.text === 'case' || token.text === 'default') return false;
  return margin > 0 || p.tokens[opening + 1].indent > margin;
}

/** Calls `item` for each statement, up to the end of the block that opens at `opening`, or of the text for -1. */
export function eachStatement(p: Cursor, opening: number, item: () => void): void {
  while (!p.atEnd()) {
    if (p.is('}')) {
      const partner = p.partner[p.at];
      if (partner >= 0 && partner < opening) break;
      if (partner < 0) p.problems.push(errorAt(p.token, "This '}' closes nothing."));
      p.take();
      if (partner >= 0 && partner === opening) return;
    } else if (opening >= 0 && dedented(p, opening)) {
      break;
    } else if (p.is('...')) {
      p.problems.push(warningAt(p.take(), "The code that '...' stands for is left out."));
      while (p.accept('...') || p.accept('.') || p.accept(';'));
    } else if (accessWords.has(p.token.text) && p.peek().text === ':') {
      p.moveTo(p.at + 2);
    } else {
      item();
    }
  }
  if (opening < 0) return;
  p.problems.push(errorAt(p.tokens[opening], "This '{' is never closed."));
  p.unclosedAt = p.at;
}

/** Adds the next statement, unless it is empty. */
export function addStatement(p: Cursor, body: Statement[]): void {
  if (atLabel(p)) {
    body.push({ kind: 'label', span: cover(p.token), name: p.token.text });
    return p.moveTo(p.at + 2);
  }
  const node = recovering(p, statement);
  if (node.kind !== 'group' || node.body.length > 0) body.push(node);
}

/** The statements between braces, in the current scope. */
export function bracedStatements(p: Cursor): Statement[] {
  const opening = p.at;
  const body: Statement[] = [];
  p.expect('{');
  p.nested('none', () => eachStatement(p, opening, () => addStatement(p, body)));
  return body;
}

export function block(p: Cursor): Block {
  const start = p.at;
  const body = p.within(newScope('block', p.scope), () => bracedStatements(p));
  return { kind: 'block', span: p.spanFrom(start), body };
}
