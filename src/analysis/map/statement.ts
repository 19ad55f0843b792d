import type { Span } from '../../machine/span.ts';
import type { Excerpts } from '../access/excerpts.ts';

// A run records the addresses of a plain load or store, but not the variables on the other side. Its statement names them.

const CONTEXT_LINES = 4;
const ASSIGNMENT = /(?<![=!<>])(?:[-+*/%&|^]|<<|>>)?=(?!=)/g;

function withoutComments(code: string, isPython: boolean): string {
  return code.replace(isPython ? /#.*/g : /\/\/.*|\/\*[^]*?\*\/|^\s*#.*/gm, (comment) => comment.replace(/./g, ' '));
}

/** Subscripts only choose an element. Members and template arguments name no variable. */
function namesIn(code: string): string[] {
  let outline = code.replace(/(\.|->|::)\s*\w+/g, ' ');
  for (let before = ''; before !== outline;) [before, outline] = [outline, outline.replace(/\[[^[\]]*\]/g, ' ')];
  return outline.match(/\b[A-Za-z_]\w*/g) ?? [];
}

export class Statements {
  constructor(
    private readonly excerpts: Excerpts,
    private readonly isPython: boolean,
  ) {}

  /** The names to the left of the assignment that takes this expression's value, or the variable that it initialises. */
  targetsOf({ file, line, column }: Span): string[] {
    const first = this.isPython ? line : Math.max(1, line - CONTEXT_LINES);
    const before = this.excerpts.of({ file, line: first, column: 1, endLine: line, endColumn: column });
    const statement =
      withoutComments(before, this.isPython)
        .split(/[;}]|(?<!=\s*)\{/)
        .at(-1) ?? '';
    const assignment = [...statement.matchAll(ASSIGNMENT)].at(-1);
    const initialised = /[\w>]\s+(\w+)\s*[{(][^;{}=]*$/.exec(withoutComments(before, this.isPython))?.[1];
    if (!assignment && initialised && !this.isPython) return [initialised];
    // What is left of a `for` or an `if` ends with a parenthesis, and an earlier declarator with a comma.
    const left = statement.slice(0, assignment?.index ?? 0).replace(/^[^]*\)\s+(?=[\w*(])/, '');
    return namesIn(left.split(/,(?![^([<]*[)\]>])/).at(-1) ?? '');
  }

  namesWithin(span: Span): string[] {
    return namesIn(withoutComments(this.excerpts.of(span), this.isPython));
  }

  /** Whether it is a call of CuTe's `clear`, whose arguments say only where the zeros go. */
  isClearing(span: Span): boolean {
    return /^(cute::)?clear\s*\(/.test(this.excerpts.of(span));
  }

  /** What is stored to a place: the right side of its assignment, or else the arguments of the call that stores. */
  valueOf(span: Span): Span {
    const { file, endLine: line, endColumn: column } = span;
    const after = withoutComments(
      this.excerpts.of({ file, line, column, endLine: line + CONTEXT_LINES }),
      this.isPython,
    );
    let length = 0;
    for (let depth = 0; length < after.length; length++) {
      const character = after[length];
      depth += Number('([{'.includes(character)) - Number(')]}'.includes(character));
      if (character === ';' || (this.isPython && character === '\n' && depth <= 0)) break;
    }
    const lines = after.slice(0, length).split('\n');
    const end = {
      endLine: line + lines.length - 1,
      endColumn: (lines.length > 1 ? 1 : column) + (lines.at(-1)?.length ?? 0),
    };
    return after.slice(0, length).search(ASSIGNMENT) >= 0 ? { file, line, column, ...end } : { ...span, ...end };
  }
}
