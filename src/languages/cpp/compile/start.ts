import type { Guess } from '../../../machine/guess.ts';
import type { Input } from '../../../machine/report.ts';
import type { Span } from '../../../machine/span.ts';
import { type Type, isScalarType } from '../../../machine/type.ts';
import type { Value } from '../../../machine/value.ts';
import type { If, Switch } from '../syntax/ast.ts';
import { VARIANTS } from './assumption.ts';
import type { KernelCall } from './kernel-call.ts';

export type Branch = If | Switch;

/** Follows one start of a run, for a search of the inputs that the program accepts. */
export interface Watcher {
  guessed(guess: Guess): void;
  /** A check of the program's own has failed. */
  rejected(): void;
  /** Host code is about to take this arm. Gives the one that it is to take. */
  branched(node: Branch, arm: number): number;
  /** Gives whether the launch is to be run. */
  launched(call: KernelCall): boolean;
  launchedUnknown(name: string): void;
}

/** What is known of a value before one is chosen for it. */
export interface Hints {
  /** Its other values, where it has only a few. */
  readonly others?: readonly string[];
  /** Set if the guess is none: the text gives it, as a default argument does. */
  readonly isDefault?: boolean;
  /** Set if no other value is to be tried for it. */
  readonly isFixed?: boolean;
  /** The type that it is declared with. */
  readonly type?: Type;
}

const RUN_TIME_ROLES = new Set(['parameter', 'field', 'global', 'argument of main', 'grid size']);
const ELEMENTS = ['half_t', 'float', 'bfloat16_t', 'half', 'int', 'double', 'int8_t'];

function othersLike(text: string): readonly string[] {
  return [['false', 'true'], ELEMENTS].find((texts) => texts.includes(text)) ?? [];
}

/** The inputs of one run from one function. */
export class Start {
  readonly records: Map<string, Input>;
  readonly values: Map<string, Value>;
  readonly guessed: Guess[] = [];
  readonly launches = new Set<string>();

  constructor(
    /** Take the place of the first guesses. */
    readonly guesses: Readonly<Record<string, string>> = {},
    readonly variant = VARIANTS[0],
    readonly watcher?: Watcher,
    top?: Start,
  ) {
    this.records = new Map(top?.records);
    this.values = new Map(top?.values);
  }

  /** Lists an input, and gives the text in force for it. That is empty if it is neither given nor guessed. */
  record(
    { name, role, span: { file, line } }: { name: string; role: string; span: Span },
    given: string | undefined,
    firstGuess: string | undefined,
    { others, isFixed, type }: Hints,
  ): string {
    const text = given ?? (Object.hasOwn(this.guesses, name) ? this.guesses[name] : firstGuess) ?? '';
    this.records.set(name, { name, role, value: text, assumed: given === undefined, file, line });
    if (given !== undefined || text === '' || isFixed) return text;
    const guess = {
      name,
      text,
      isConstant: !RUN_TIME_ROLES.has(role),
      isFloat: type !== undefined && isScalarType(type) && type.category === 'float',
      others: (others ?? othersLike(text)).filter((other) => other !== text),
      origin: role === 'argument of main' ? undefined : `\`${name}\`, line ${line}`,
    };
    this.guessed.push(guess);
    this.watcher?.guessed(guess);
    return text;
  }
}
