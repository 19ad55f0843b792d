import { CuteError } from '../../../algebra/error.ts';
import { parse as parseNotation } from '../../../algebra/notation.ts';
import { givenValue } from '../../../machine/given.ts';
import type { Guess } from '../../../machine/guess.ts';
import type { Input } from '../../../machine/report.ts';
import { atOnce } from '../../../machine/step.ts';
import { type TensorInput, parseTensorInput } from '../../../machine/tensor-input.ts';
import { fromTerm } from '../../../machine/terms.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { call } from './call.ts';
import type { Context } from './context.ts';
import { compileExpression } from './expression.ts';
import { Frame, type NamedScope, Scope } from './scope.ts';
import { Symbols } from './symbols.ts';
import { NONE, Real, standsFor } from './value.ts';
import { nameMemory } from './variable.ts';

const NOTATION = /^(S<[^>]*> o (\d+ o )?)?[\s\d_(),@-]+:[\s\d_(),@-]+$/;

function tensorOf(cx: Context, { type, shape, strides, contents }: TensorInput, form: string): Value {
  const items = contents?.map((x) => (type?.category === 'float' ? new Real(x) : x)) ?? NONE;
  return atOnce(call(cx, cx.modules.libraryValue('_inputs', 'tensor'), [type ?? NONE, shape, strides, items, form]));
}

/** What to assume for something, as Python or as a tensor such as `f16[512,512]`. */
export interface Assumption {
  readonly text?: string;
  /** What to try if the program rejects that. */
  readonly others?: readonly string[];
  /** What a tensor is passed as. */
  readonly form?: 'cute' | 'torch' | 'pointer';
  /** The module whose names the text may use, if it is not the main one. */
  readonly home?: NamedScope;
}

/** What a paste lacks: the values that the user gave for it, and those assumed in their absence. */
export class Inputs {
  /** Off for a whole program, in which a missing name is an error. */
  assuming = false;
  /** For a name of which nothing else is known. */
  guess: (name: string) => Assumption = () => ({});
  /** The paste, and the scope of its top level, whose names an input may use. */
  source: { readonly text: string; readonly scope: NamedScope } | undefined;
  /** Takes the place of the first guesses. */
  guesses: Readonly<Record<string, string>> = {};
  onGuess: ((guess: Guess) => void) | undefined = undefined;
  /** The function that the run starts from, and the kernels that it may lead to, with their classes. */
  functions: readonly string[] = [];
  /** The parameters that were left at their defaults. A search may give them other values. */
  defaults: Guess[] = [];
  private records = new Map<string, Input>();
  /** What a trace makes holds no data, so it is kept apart. */
  private values = { dry: new Map<string, Value>(), real: new Map<string, Value>() };

  constructor(private readonly cx: Context) {}

  /** Those that were asked for since the last `restart`. */
  get list(): Input[] {
    return [...this.records.values()];
  }

  /** For a run from another function, which has inputs of its own. */
  restart(guesses: Inputs['guesses']): void {
    Object.assign(this, { guesses, defaults: [], records: new Map(), values: { dry: new Map(), real: new Map() } });
  }

  given(name: string): string | undefined {
    return givenValue(this.cx.options, this.functions, name);
  }

  /** Whether the run rests on a guess, so that a check of the program's own may fail through no fault of its own. */
  get isGuessing(): boolean {
    return this.list.some(({ assumed, value }) => assumed && value !== '');
  }

  /** The user's value for the name, or else the guess. With neither it is unknown, and its members are inputs. */
  request(name: string, role: string, assumed: Assumption | string = this.guess(name)): Value {
    const { m, isDry } = this.cx;
    const values = this.values[isDry ? 'dry' : 'real'];
    const known = values.get(name);
    if (known !== undefined) return known;
    const guess = typeof assumed === 'string' ? { text: assumed } : assumed;
    const text = this.given(name) ?? (Object.hasOwn(this.guesses, name) ? this.guesses[name] : guess.text);
    if (text !== undefined && this.given(name) === undefined && !this.records.has(name)) {
      const others = [guess.text ?? text, ...(guess.others ?? [])].filter((other) => other !== text);
      this.onGuess?.({ name, text, isConstant: role !== 'symbolic size', others });
    }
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
    // Tries are compared by their steps, and a larger input gets none of them further.
    const { steps } = m;
    const value = text === undefined ? missing : this.evaluate(name, text, guess);
    m.steps = steps;
    nameMemory(standsFor(value), name);
    values.set(name, value);
    return value;
  }

  member({ input }: Unknown, name: string): Value {
    if (this.records.get(input ?? '')?.value === '') this.records.delete(input ?? '');
    return this.request(`${input}.${name}`, 'member');
  }

  private evaluate(name: string, text: string, { form = 'cute', home }: Assumption): Value {
    const { cx } = this;
    try {
      // A bare list is one of Python's.
      const tensor = /^\w/.test(text) ? parseTensorInput(text) : undefined;
      if (tensor) return tensorOf(cx, tensor, form);
      if (NOTATION.test(text)) return fromTerm(cx.m, parseNotation(text, 'dsl'));
      const { body, problems } = cx.parse(text, cx.file);
      if (body.length !== 1 || body[0].kind !== 'expression')
        throw new CuteError(problems[0]?.message ?? 'it must be one expression');
      const outer = home ?? this.source?.scope;
      const symbols = new Symbols('input', true, outer?.symbols);
      const scope = new Scope(symbols, new Frame('', cx.file, true), outer, Infinity);
      return atOnce(compileExpression(symbols, body[0].value)(cx, scope));
    } catch (error) {
      if (error instanceof CuteError) error.message = `the input \`${name}\`: ${error.message}`;
      return cx.recover(error);
    }
  }
}
