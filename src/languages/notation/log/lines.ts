import type { Machine } from '../../../machine/machine.ts';
import type { Span } from '../../../machine/span.ts';
import type { Value } from '../../../machine/value.ts';

/** `name = expression`, or an expression alone. */
export interface Line {
  readonly name?: string;
  /** Where the name is, or the whole expression if there is none. It ends on the last line of the statement. */
  readonly nameSpan: Span;
  readonly expression: string;
  /** The place of a stretch of the expression. */
  spanOf(start: number, end: number): Span;
  /** For a value of a log that notation cannot spell. */
  readonly make?: (m: Machine) => Value;
}

/** A line goes on if it ends in a comma or an open parenthesis, and the next one is indented. */
function statementsOf(text: string, firstLine: number): { first: number; rows: string[] }[] {
  const statements: { first: number; rows: string[] }[] = [];
  text.split(/\r\n?|\n/).forEach((raw, i) => {
    const row = raw
      .replace(/(#|\/\/).*/, '')
      .replaceAll('`', ' ')
      .trimEnd();
    const last = statements.at(-1);
    const continues =
      last &&
      last.first + last.rows.length === i + firstLine &&
      /[,(]$/.test(last.rows[last.rows.length - 1]) &&
      /^\s+\S/.test(row);
    if (continues) last.rows.push(row);
    else if (row.trim() !== '') statements.push({ first: i + firstLine, rows: [row] });
  });
  return statements;
}

export function linesOf(text: string, file: string, firstLine = 1): Line[] {
  return statementsOf(text, firstLine).map(({ first, rows }) => {
    const whole = rows.join('\n').replace(/;$/, '');
    const head = /^(\s*)([A-Za-z]\w*)\s*=(?!=)/.exec(whole);
    const skipped = head?.[0].length ?? 0;
    const place = (index: number): readonly [number, number] => {
      const before = whole.slice(0, index).split('\n');
      return [first + before.length - 1, before[before.length - 1].length + 1];
    };
    const between = (start: number, end: number): Span => {
      const [[line, column], [endLine, endColumn]] = [place(start), place(end)];
      return { file, line, column, endLine, endColumn };
    };
    return {
      name: head?.[2],
      nameSpan: between(head?.[1].length ?? whole.search(/\S/), whole.length),
      expression: whole.slice(skipped),
      spanOf: (start, end) => between(skipped + start, skipped + end),
    };
  });
}
