/** One PTX instruction. Its operands stay as text, such as `%0`, `[%4+16]` and `{%0,%1}`, without spaces. */
export interface PtxInstruction {
  /** `ld.shared.v4.f32` */
  readonly opcode: string;
  /** The opcode, cut at its dots. */
  readonly parts: readonly string[];
  readonly operands: readonly string[];
  /** `p` for `@p`, and `!p` for `@!p`. */
  readonly guard?: string;
  /** Set for a test of an mbarrier that the statement repeats until it holds. */
  readonly spins?: boolean;
}

const LEADING = /^(?:[\s{}]|[$\w%=]+\s*:(?!:))+/;
const STATEMENT = /^(?:@(!?[%\w]+)\s+)?([\w.:]+)\s*(.*)$/s;

/** The branches right after a test of an mbarrier only spin on it, so the test becomes a wait. */
function withoutSpinning(instructions: readonly PtxInstruction[]): PtxInstruction[] {
  const kept: PtxInstruction[] = [];
  for (const instruction of instructions) {
    const last = kept.at(-1);
    const follows = /^mbarrier\.(try|test)_wait/.test(last?.opcode ?? '');
    if (last && follows && instruction.parts[0] === 'bra') kept[kept.length - 1] = { ...last, spins: true };
    else if (!follows || instruction.parts[0] !== 'nanosleep') kept.push(instruction);
  }
  return kept;
}

/** The instructions of an `asm` string. Declarations, labels and the braces of scopes are dropped. */
export function parsePtx(text: string): PtxInstruction[] {
  const instructions = text
    .replace(/\/\/.*/g, '')
    .replaceAll('%%', '%')
    .split(';')
    .map((statement) => statement.replace(LEADING, '').trim())
    .filter((statement) => statement !== '' && !statement.startsWith('.'))
    .map((statement) => {
      const [, guard, opcode = statement, rest = ''] = STATEMENT.exec(statement) ?? [];
      const operands = rest.replace(/\s/g, '').match(/\{[^{}]*\}|\[[^[\]]*\]|[^,]+/g) ?? [];
      return { opcode, parts: opcode.split('.'), operands, guard };
    });
  return withoutSpinning(instructions);
}

/** The registers of `{%0,%1}`, or the one of `%0`. */
export function vectorOf(operand = ''): string[] {
  return operand.replace(/^\{|\}$/g, '').split(',');
}
