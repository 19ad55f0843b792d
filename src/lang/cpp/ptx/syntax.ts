/** One PTX instruction. Its operands stay as text, such as `%0`, `[%4+16]` and `{%0,%1}`, without spaces. */
export interface PtxInstruction {
  /** `ld.shared.v4.f32` */
  readonly opcode: string;
  /** The opcode, cut at its dots. */
  readonly parts: readonly string[];
  readonly operands: readonly string[];
  /** `p` for `@p`, and `!p` for `@!p`. */
  readonly guard?: string;
}

const STATEMENT = /^(?:@(!?[%\w]+)\s+)?([\w.:]+)\s*(.*)$/s;

/** The instructions of an `asm` string. Declarations and the braces of scopes are dropped. */
export function parsePtx(text: string): PtxInstruction[] {
  return text
    .replace(/\/\/.*/g, '')
    .replaceAll('%%', '%')
    .split(';')
    .map((statement) => statement.replace(/^[\s{}]+/, '').trim())
    .filter((statement) => statement !== '' && !statement.startsWith('.'))
    .map((statement) => {
      const [, guard, opcode = statement, rest = ''] = STATEMENT.exec(statement) ?? [];
      const operands = rest.replace(/\s/g, '').match(/\{[^{}]*\}|\[[^[\]]*\]|[^,]+/g) ?? [];
      return { opcode, parts: opcode.split('.'), operands, guard };
    });
}

/** The registers of `{%0,%1}`, or the one of `%0`. */
export function vectorOf(operand = ''): string[] {
  return operand.replace(/^\{|\}$/g, '').split(',');
}
