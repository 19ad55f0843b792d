import type { Span } from '../../../machine/span.ts';
import type { Surrounding } from '../../../machine/surroundings.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import { plainText } from './text.ts';
import { List } from './value.ts';

/** Something that another run of the program may have otherwise: an option, a variable, the GPU, a test's parameters. */
export interface Setting {
  readonly name: string;
  readonly surrounding: Surrounding;
  readonly span: Span;
  /** The value in this run, as text. */
  readonly text: string;
  /** Its other values, where the program lists them all. */
  readonly choices: readonly string[] | undefined;
  /** Otherwise texts that stand for all of them. */
  readonly samples: readonly string[];
}

/** The text of a setting that is not known, and so stands for every value. */
export const ANY = '?';

/** A shape keeps its rank. */
function anyLike(name: string, usual: Value): Value {
  const any = new Unknown(`${name} may have any value`);
  const items = usual instanceof List ? usual.contents.value : usual;
  if (!isTupleValue(items) || items.length === 0 || items.some((item) => typeof item !== 'number')) return any;
  return usual instanceof List ? new List(items.map(() => any)) : items.map(() => any);
}

/** The value of a setting in this run. `others` are all its values if `isListed`, and else stand for them. */
export function readSetting(
  { settings, changed, m }: Context,
  surrounding: Surrounding,
  name: string,
  usual: Value,
  others: readonly Value[],
  isListed: boolean,
): Value {
  const values = new Map<string, Value>();
  for (const value of new Set([usual, ...others])) {
    const text = plainText(value, 0, true);
    values.set(values.has(text) ? `${text} (${values.size})` : text, value);
  }
  const [first, ...rest] = values.keys();
  const text = Object.hasOwn(changed, name) ? changed[name] : first;
  const samples = isListed ? [] : others.length > 0 ? rest : [ANY];
  if (!settings.has(name))
    settings.set(name, { name, surrounding, span: m.span, text, choices: isListed ? rest : undefined, samples });
  return values.get(text) ?? anyLike(name, usual);
}
