import { CuteError } from '../../../algebra/error.ts';
import { parse as parseNotation } from '../../../algebra/notation.ts';
import type { Input } from '../../../machine/report.ts';
import { atOnce } from '../../../machine/step.ts';
import { fromTerm } from '../../../machine/terms.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import { compileExpression } from './expression.ts';
import { Frame, type NamedScope, Scope } from './scope.ts';
import { Symbols } from './symbols.ts';
import { standsFor } from './value.ts';
import { nameMemory } from './variable.ts';

const NOTATION = /^(S<[^>]*> o (\d+ o )?)?[\s\d_(),@-]+:[\s\d_(),@-]+$/;

/** What a paste lacks: the values that the user gave for it, and those assumed in their absence. */
export class Inputs {
  /** Off for a whole program, in which a missing name is an error. */
  assuming = false;
  /** What to assume for a name, as Python. `annotation` is the last name in its annotation, such as `Tensor`. */
  guess: (name: string, annotation?: string) => string | undefined = () => undefined;
  /** The paste, and the scope of its top level, whose names an input may use. */
  source: { readonly text: string; readonly scope: NamedScope } | undefined;
  private readonly records = new Map<string, Input>();
  /** What a trace makes holds no data, so it is kept apart. */
  private readonly values = { dry: new Map<string, Value>(), real: new Map<string, Value>() };

  constructor(private readonly cx: Context) {}

  get list(): Input[] {
    return [...this.records.values()];
  }

  given(name: string): string | undefined {
    const { lets = {} } = this.cx.options;
    return Object.hasOwn(lets, name) && lets[name].trim() !== '' ? lets[name].trim() : undefined;
  }

  /** Whether the run rests on a guess, so that a check of the program's own may fail through no fault of its own. */
  get isGuessing(): boolean {
    return this.list.some(({ assumed, value }) => assumed && value !== '');
  }

  /** The user's value for the name, or else the guess. With neither it is unknown, and its members are inputs. */
  request(name: string, role: string, guess = this.guess(name)): Value {
    const { m, isDry } = this.cx;
    const values = this.values[isDry ? 'dry' : 'real'];
    const known = values.get(name);
    if (known !== undefined) return known;
    const text = this.given(name) ?? guess;
    const missing = new Unknown(
      `\`${name}\` is not in this text. Give it a value under Inputs, or with --let`,
      undefined,
      name,
    );
    values.set(name, missing);
    if (!this.records.has(name))
      this.records.set(name, {
        name,
        role,
        value: text ?? '',
        assumed: this.given(name) === undefined,
        line: m.span.line,
      });
    if (text === undefined && role === 'undeclared name' && name !== 'self' && !isDry)
      m.report('warning', missing.reason);
    const value = text === undefined ? missing : this.evaluate(name, text);
    nameMemory(standsFor(value), name);
    values.set(name, value);
    return value;
  }

  member({ input }: Unknown, name: string): Value {
    if (this.records.get(input ?? '')?.value === '') this.records.delete(input ?? '');
    return this.request(`${input}.${name}`, 'member');
  }

  private evaluate(name: string, text: string): Value {
    const { cx } = this;
    try {
      if (NOTATION.test(text)) return fromTerm(cx.m, parseNotation(text, 'dsl'));
      const { body, problems } = cx.parse(text, cx.file);
      if (body.length !== 1 || body[0].kind !== 'expression')
        throw new CuteError(problems[0]?.message ?? 'it must be one expression');
      const outer = this.source?.scope;
      const symbols = new Symbols('function', true, outer?.symbols);
      const scope = new Scope(symbols, new Frame('', cx.file, true), outer, Infinity);
      return atOnce(compileExpression(symbols, body[0].value)(cx, scope));
    } catch (error) {
      if (error instanceof CuteError) error.message = `the input \`${name}\`: ${error.message}`;
      return cx.recover(error);
    }
  }
}
