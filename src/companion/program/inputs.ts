import { unlessRefused } from '../../algebra/error.ts';
import { parse } from '../../algebra/notation.ts';
import { librarySyntax } from '../../languages/cpp/builtins/names.ts';
import { isNotation } from '../../languages/cpp/compile/input-text.ts';
import { cppValue } from '../../languages/cpp/syntax/spelling.ts';
import { parseExpression } from '../../languages/cpp/syntax/parse.ts';
import { bareType, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Input } from '../../machine/report.ts';
import { JobError } from '../machine/job.ts';
import type { Program } from './program.ts';

const BUFFER = /\b(global|shared)_buffer\s*<([^()]*)>\s*\(\s*\)/g;

const MIB = 2 ** 20;
const [LEAST_BUFFER, MOST_BUFFER] = [16 * MIB, 1024 * MIB];

/** The Inputs of a run as C++. Each buffer among them gets a number, which says where in its pool it is. */
export class InputCode {
  readonly buffers = { global: 0, shared: 0 };
  /** The name of each input that has a buffer, by a number that is twice the buffer's, and odd for shared memory. */
  readonly bufferNames = new Map<number, string>();
  private readonly texts = new Map<string, string>();
  private readonly ownTypes = new Set<string>();
  readonly list: readonly Input[];

  constructor({ inspection, body }: Program) {
    this.list = inspection.outcome.inputs;
    walk(
      body,
      (node) => void ((node.kind === 'alias' || node.kind === 'struct') && this.ownTypes.add(node.name ?? '')),
    );
    for (const { name, value } of this.list) this.texts.set(name, this.spelled(name, value));
  }

  private spelled(name: string, value: string): string {
    const notation = unlessRefused(() => (isNotation(value) ? cppValue(parse(value)) : undefined));
    if (notation !== undefined) return notation;
    return value.replace(BUFFER, (_call, space: 'global' | 'shared', type: string) => {
      const number = this.buffers[space]++;
      this.bufferNames.set(2 * number + Number(space === 'shared'), name);
      return `${space}_buffer<${type}>(${number})`;
    });
  }

  /** Room for a matrix of 8-byte elements whose sides are the two largest numbers among the inputs. */
  get bufferBytes(): number {
    const numbers = this.list.flatMap(({ value }) => value.match(/(?<![A-Za-z\d])\d+/g) ?? []).map(Number);
    const [first = 1, second = 1] = numbers.sort((a, b) => b - a);
    return Math.ceil(Math.min(MOST_BUFFER, Math.max(LEAST_BUFFER, 8 * first * second)) / MIB) * MIB;
  }

  has(name: string): boolean {
    return this.texts.has(name);
  }

  /** The inputs called `owner.x` or `owner::x`. */
  members(owner: string): { name: string; member: string }[] {
    return this.list.flatMap(({ name }) => {
      const member = name.startsWith(owner) ? /^(?:\.|::)(.*)/.exec(name.slice(owner.length))?.[1] : undefined;
      return member === undefined ? [] : [{ name, member }];
    });
  }

  private text(name: string): string {
    const text = this.texts.get(name);
    if (text) return text;
    throw new JobError(
      `\`${name}\` is not in this text, and the compiler needs it. Give it a value under Inputs, or with --let.`,
    );
  }

  isType(name: string): boolean {
    const { expr } = parseExpression(this.text(name), { file: '', defines: [], library: librarySyntax });
    const type = expr && bareType(expr);
    if (type?.kind === 'name') return this.ownTypes.has(type.name) || librarySyntax.isType(type.name);
    // A template of the user's own is no template to the parser here, so it does not read as one expression.
    if (!type) return this.text(name).trimEnd().endsWith('>');
    return ['fundamental', 'pointer', 'decltype'].includes(type.kind);
  }

  type(name: string): string {
    return this.isType(name) ? this.text(name) : `decltype(${this.text(name)})`;
  }

  value(name: string): string {
    return this.isType(name) ? `${this.text(name)}{}` : this.text(name);
  }

  /** Whether its value exists only while a kernel or the harness runs. */
  isRunTime(name: string): boolean {
    return /_buffer<|\b(threadIdx|blockIdx)\b/.test(this.text(name));
  }

  /** A number or a pointer, whose assumed type may not be the one that is declared for it. */
  isPlain(name: string): boolean {
    return /^(-?[\d.]+\w*|true|false|\w+_buffer<.*>\(\d+\))$/.test(this.text(name).trim());
  }

  /** A struct's body with the members that the text asks of `owner`. */
  structBody(owner: string): string {
    const direct = this.members(owner).filter(({ member }) => /^\w+$/.test(member));
    const members = direct.map(({ name, member }) => {
      if (this.isType(name)) return `using ${member} = ${this.type(name)};`;
      const value = this.value(name);
      return name.includes('::')
        ? `static constexpr auto ${member} = ${value};`
        : `decltype(${value}) ${member} = ${value};`;
    });
    return `{ ${members.join(' ')} }`;
  }
}
