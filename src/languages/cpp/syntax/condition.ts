import type { Span } from '../../../machine/span.ts';
import { expandList, type Expansion } from './expansion.ts';
import { LimitError, limits } from './limits.ts';
import { charValue, numberLiteral } from './literal.ts';
import { operatorAt, precedence, tokensIn } from './operators.ts';
import { copyToken, cover, errorAt, isWord, quote, words, type Token } from './token.ts';

/** The preprocessor computes in 64 bits, signed unless an operand is unsigned. */
interface Value {
  readonly bits: bigint;
  readonly unsigned: boolean;
}

class BadCondition extends Error {
  readonly span: Span;

  constructor(span: Span, message: string) {
    super(message);
    this.span = span;
  }
}

const builtIns = words('__has_include __LINE__ __FILE__ __COUNTER__');

export function isDefined(state: Expansion, name: string): boolean {
  return state.macros.has(name) || builtIns.has(name);
}

function wrap(bits: bigint, unsigned: boolean): Value {
  return { bits: unsigned ? BigInt.asUintN(64, bits) : BigInt.asIntN(64, bits), unsigned };
}

function truth(holds: boolean): Value {
  return { bits: holds ? 1n : 0n, unsigned: false };
}

const arithmetic: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? 0n : a / b),
  '%': (a, b) => (b === 0n ? 0n : a % b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => (b < 0n || b > 63n ? 0n : a << b),
  '>>': (a, b) => a >> (b < 0n || b > 63n ? 64n : b),
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '||': (a, b) => a !== 0n || b !== 0n,
};

function apply(op: string, left: Value, right: Value): Value {
  const unsigned = left.unsigned || (right.unsigned && op !== '<<' && op !== '>>');
  const result = arithmetic[op](wrap(left.bits, unsigned).bits, wrap(right.bits, unsigned).bits);
  return typeof result === 'boolean' ? truth(result) : wrap(result, unsigned);
}

function answerQueries(state: Expansion, line: readonly Token[], hasInclude: (operand: Token[]) => boolean): Token[] {
  const output: Token[] = [];
  for (let at = 0; at < line.length; at++) {
    const token = line[at];
    if (token.text !== 'defined' && token.text !== '__has_include') {
      output.push(token);
      continue;
    }
    const bracketed = line[at + 1]?.text === '(';
    const from = at + (bracketed ? 2 : 1);
    at = from;
    while (bracketed && at < line.length && line[at].text !== ')') at++;
    const operand = line.slice(from, bracketed ? at : at + 1);
    if (at >= line.length || operand.length === 0) throw new BadCondition(token, `${quote(token)} needs a name.`);
    const holds = token.text === 'defined' ? isDefined(state, operand[0].text) : hasInclude(operand);
    output.push(copyToken(token, { kind: 'number', text: holds ? '1' : '0' }));
  }
  return output;
}

/** `live` is false in an operand that is not evaluated, where dividing by zero is no error. */
function evaluate(tokens: readonly Token[], directive: Token): Value {
  let at = 0;
  let depth = 0;

  function fail(expected: string): never {
    const found = tokens[at] ? quote(tokens[at]) : 'the end of the line';
    throw new BadCondition(tokens[at] ?? directive, `Expected ${expected} in #${directive.text}, but found ${found}.`);
  }

  function expect(text: string): void {
    if (tokens[at]?.text !== text) fail(`'${text}'`);
    at++;
  }

  function nested(read: (live: boolean) => Value, live: boolean): Value {
    if (++depth > limits.nesting) throw new LimitError('nesting', cover(directive));
    const value = read(live);
    depth--;
    return value;
  }

  function operand(live: boolean): Value {
    if (at >= tokens.length) fail('a value');
    const token = tokens[at++];
    if (token.text === '(') {
      const value = nested(conditional, live);
      expect(')');
      return value;
    }
    if (['!', '-', '+', '~'].includes(token.text)) {
      const { bits, unsigned } = nested(operand, live);
      if (token.text === '!') return truth(bits === 0n);
      return wrap(token.text === '-' ? -bits : token.text === '~' ? ~bits : bits, unsigned);
    }
    if (token.kind === 'char') return wrap(BigInt(charValue(token.text)), false);
    if (isWord(token)) {
      // A call of a macro from an unread header, or of `__has_feature` and its kin, counts as 0 like any unknown name.
      for (let open = 0; at < tokens.length && (open > 0 || tokens[at].text === '('); at++) {
        open += Number(tokens[at].text === '(') - Number(tokens[at].text === ')');
      }
      return truth(token.text === 'true');
    }
    const literal = token.kind === 'number' ? numberLiteral(token.text, token) : '';
    if (typeof literal !== 'string' && literal.kind === 'integer') {
      return wrap(literal.value, /u/i.test(token.text) || literal.value >= 1n << 63n);
    }
    at--;
    return fail('an integer');
  }

  function binary(loosest: number, live: boolean): Value {
    let left = operand(live);
    for (;;) {
      const op = operatorAt(tokens, at);
      const rank = precedence.get(op) ?? 0;
      if (rank < loosest) return left;
      const place = tokens[at];
      at += tokensIn(op);
      const decided = op === '&&' ? left.bits === 0n : op === '||' && left.bits !== 0n;
      const right = binary(rank + 1, live && !decided);
      if (live && right.bits === 0n && (op === '/' || op === '%')) {
        throw new BadCondition(place, `This #${directive.text} divides by zero.`);
      }
      left = apply(op, left, right);
    }
  }

  function conditional(live: boolean): Value {
    const condition = binary(1, live);
    if (tokens[at]?.text !== '?') return condition;
    at++;
    const holds = condition.bits !== 0n;
    const then = nested(conditional, live && holds);
    expect(':');
    const otherwise = nested(conditional, live && !holds);
    return wrap((holds ? then : otherwise).bits, then.unsigned || otherwise.unsigned);
  }

  const value = conditional(true);
  return at < tokens.length ? fail('an operator') : value;
}

/** Whether the line after `#if` is true. One that cannot be read is reported, and is false. */
export function conditionHolds(
  state: Expansion,
  directive: Token,
  line: readonly Token[],
  hasInclude: (operand: Token[]) => boolean,
): boolean {
  try {
    const expanded = expandList(state, answerQueries(state, line, hasInclude));
    return evaluate(answerQueries(state, expanded, hasInclude), directive).bits !== 0n;
  } catch (error) {
    if (!(error instanceof BadCondition)) throw error;
    state.problems.push(errorAt(error.span, error.message));
    return false;
  }
}
