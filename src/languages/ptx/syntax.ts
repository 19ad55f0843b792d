import { DOUBLE, FLOAT, LONG, type ScalarType, ULONG } from '../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../tensor/scalar.ts';
import { Unsupported } from '../../machine/signals.ts';
import { type PtxType, bitsType, ptxType, reinterpret } from './types.ts';

/** A register that the text declares. One that is not inside closed braces serves later statements too. */
export interface Declared {
  readonly name: string;
  readonly type: ScalarType;
  isLocal: boolean;
}

export type Operand =
  | { readonly kind: 'argument'; readonly index: number }
  | { readonly kind: 'literal'; readonly value: Scalar }
  /** With no declaration it is a special register, a label, `_`, or a register of an earlier statement. */
  | { readonly kind: 'name'; readonly name: string; readonly declared?: Declared }
  /** A constant expression, a negated predicate, an address with its offset, or the two results of `d|p`. */
  | { readonly kind: 'operator'; readonly operator: string; readonly items: readonly Operand[] }
  /** The bytes or halves of a register that a video instruction takes, as in `%1.b3`. */
  | { readonly kind: 'part'; readonly selector: string; readonly items: readonly [Operand] }
  | { readonly kind: 'vector' | 'address'; readonly items: readonly Operand[] };

export interface Instruction {
  /** `ld.shared.v4.f32` */
  readonly opcode: string;
  /** The opcode, cut at its dots. */
  readonly parts: readonly string[];
  readonly types: readonly PtxType[];
  readonly operands: readonly Operand[];
  readonly guard?: Operand;
  /** For `bra`: the index of the instruction that it goes to. */
  target?: number;
}

export interface Program {
  readonly instructions: readonly Instruction[];
  readonly registers: readonly Declared[];
}

interface Scope {
  readonly outer?: Scope;
  /** A vector register is a list of its components. */
  readonly registers: Map<string, Declared[]>;
  readonly labels: Map<string, number>;
}

const TOKEN = /\d+\.\d*(?:e[+-]?\d+)?|[\w$%.](?:[\w$.]|::)*|<<|>>|[<>=!]=|&&|\|\||\S/gi;
const PRECEDENCE = '||,&&,|,^,&,== !=,< > <= >=,<< >>,+ -,* / %'.split(',').map((level) => level.split(' '));
const MOST_DEPTH = 64;
const MOST_REGISTERS = 4096;

function literal(token: string): Scalar | undefined {
  const hexadecimal = (type: ScalarType): Scalar =>
    reinterpret(wideScalar(ULONG, [BigInt(`0x${token.slice(2)}`)]), type);
  if (/^0f[\da-f]{8}$/i.test(token)) return hexadecimal(FLOAT);
  if (/^0d[\da-f]{16}$/i.test(token)) return hexadecimal(DOUBLE);
  if (/^\d+(\.\d*)?(e[+-]?\d+)?$/i.test(token) && /\D/.test(token)) return new Scalar(DOUBLE, Number(token));
  if (!/^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)u?$/i.test(token)) return undefined;
  return wideScalar(LONG, [BigInt(token.replace(/u$/i, '').replace(/^0(?=\d)/, '0o'))]);
}

class Parser {
  readonly instructions: Instruction[] = [];
  readonly registers: Declared[] = [];
  private readonly branches = new Map<Instruction, Scope>();
  private scope: Scope = { registers: new Map(), labels: new Map() };
  private at = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly string[]) {}

  program(): Program {
    while (this.at < this.tokens.length) this.statement();
    for (const [branch, scope] of this.branches) {
      const [label] = branch.operands;
      for (let own: Scope | undefined = scope; own && label?.kind === 'name'; own = own.outer)
        branch.target ??= own.labels.get(label.name);
    }
    return this;
  }

  private accept(token: string): boolean {
    return this.tokens[this.at] === token && ++this.at > 0;
  }

  private refuse(token = this.tokens.at(this.at)): never {
    throw new Unsupported(`this PTX cannot be read at ${token === undefined ? 'its end' : `\`${token}\``}`);
  }

  private take(): string {
    return this.tokens.at(this.at++) ?? this.refuse();
  }

  private list(end: string): Operand[] {
    const items: Operand[] = [];
    while (!this.accept(end) && !(end === ';' && this.at >= this.tokens.length)) {
      if (items.length > 0 && !this.accept(',')) this.refuse();
      items.push(this.expression());
    }
    return items;
  }

  private statement(): void {
    const { scope, tokens } = this;
    if (this.accept(';')) return;
    if (this.accept('{')) this.scope = { outer: scope, registers: new Map(), labels: new Map() };
    else if (this.accept('}')) {
      if (scope.outer) for (const declared of [...scope.registers.values()].flat()) declared.isLocal = true;
      this.scope = scope.outer ?? scope;
    } else if (tokens[this.at + 1] === ':') {
      scope.labels.set(this.take(), this.instructions.length);
      this.at++;
    } else if (/^\.reg\b/.test(tokens[this.at])) this.declaration();
    else if (this.accept('.pragma')) while (this.take() !== ';');
    else this.instruction();
  }

  private declaration(): void {
    let qualifiers = '';
    while (this.tokens.at(this.at)?.startsWith('.')) qualifiers += this.take();
    const [, length = 1, element = ''] = /^\.reg(?:\.v([24]))?\.(.*)/.exec(qualifiers) ?? [];
    const { register } = ptxType(element) ?? this.refuse(qualifiers);
    // Only its bits matter, and a float's would lose the payload of a NaN.
    const type = register.category === 'bool' ? register : bitsType(register.bits);
    do {
      const stem = this.take();
      const count = this.accept('<') ? Number(this.take()) : undefined;
      if (count !== undefined && !(this.accept('>') && count <= MOST_REGISTERS)) this.refuse();
      for (const name of count === undefined ? [stem] : Array.from({ length: count }, (_, i) => stem + i)) {
        const names = length === 1 ? [name] : [...'xyzw'.slice(0, Number(length))].map((axis) => `${name}.${axis}`);
        const components = names.map((each) => ({ name: each, type, isLocal: false }));
        this.scope.registers.set(name, components);
        this.registers.push(...components);
      }
    } while (this.accept(','));
  }

  private instruction(): void {
    const guard = this.accept('@') ? this.operand() : undefined;
    let opcode = this.take();
    if (!/^[a-z]/.test(opcode)) this.refuse(opcode);
    while (this.tokens.at(this.at)?.startsWith('.')) opcode += this.take();
    const parts = opcode.split('.');
    const types = parts.flatMap((part) => ptxType(part) ?? []);
    const instruction = { opcode, parts, types, guard, operands: this.list(';') };
    if (parts[0] === 'bra') this.branches.set(instruction, this.scope);
    this.instructions.push(instruction);
  }

  private expression(level = 0): Operand {
    if (level === PRECEDENCE.length) return this.operand();
    let left = this.expression(level + 1);
    while (PRECEDENCE[level].includes(this.tokens[this.at]))
      left = { kind: 'operator', operator: this.take(), items: [left, this.expression(level + 1)] };
    return left;
  }

  private operand(): Operand {
    if (++this.depth > MOST_DEPTH) this.refuse();
    const operand = this.primary(this.take());
    this.depth--;
    return operand;
  }

  private primary(token: string): Operand {
    if (token === '{') return { kind: 'vector', items: this.list('}') };
    if (token === '[') return { kind: 'address', items: this.list(']') };
    if (token === '(') return this.parenthesised();
    if ('!-~'.includes(token)) return { kind: 'operator', operator: token, items: [this.operand()] };
    const [, whole, selector] = /^(.+)\.([bh]\d+)$/.exec(token) ?? [];
    if (selector) return { kind: 'part', selector, items: [this.primary(whole)] };
    if (/^%\d+$/.test(token)) return { kind: 'argument', index: Number(token.slice(1)) };
    const value = literal(token);
    if (value) return { kind: 'literal', value };
    if (!/^[a-z_$%]/i.test(token)) this.refuse(token);
    const [name, component] = token.split('.');
    let scope: Scope | undefined = this.scope;
    while (scope && !scope.registers.has(name)) scope = scope.outer;
    const items = scope?.registers
      .get(name)
      ?.map((declared): Operand => ({ kind: 'name', name: declared.name, declared }));
    if (!items) return { kind: 'name', name: token };
    if (component) return items['xyzwrgba'.indexOf(component) % 4] ?? this.refuse(token);
    return items.length > 1 ? { kind: 'vector', items } : items[0];
  }

  private parenthesised(): Operand {
    const items = [this.expression()];
    if (this.accept('?')) items.push(this.expression(), this.accept(':') ? this.expression() : this.refuse());
    if (!this.accept(')')) this.refuse();
    return items.length > 1 ? { kind: 'operator', operator: '?', items } : items[0];
  }
}

/** The text of an `asm` statement, in which `%0` is its first operand. */
export function parsePtx(text: string): Program {
  const plain = text
    .replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, ' ')
    .replace(/%[%=]/g, (escape) => (escape === '%%' ? '%' : '0'));
  return new Parser(plain.match(TOKEN) ?? []).program();
}

/** The registers of `{%0,%1}` or of `%0|p`, or the one of `%0`. */
export function itemsOf(operand: Operand): readonly Operand[] {
  return operand.kind === 'vector' || (operand.kind === 'operator' && operand.operator === '|')
    ? operand.items
    : [operand];
}
