import type { Span } from '../../../machine/span.ts';
import type { Surrounding } from '../../../machine/surroundings.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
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
  /** Otherwise some that it may have. */
  readonly samples: readonly string[];
}

const ANY = '?';
const INTEGERS = /^(-?\d+|[([][\d, ]+[)\]])$/;

/** Twice a size, and one that is no multiple of a tile. Anything else is made unknown, which stands for every value. */
function samplesLike(text: string): string[] {
  const changes = [(n: number) => (n > 0 ? 2 * n : 2), (n: number) => n + 1];
  return INTEGERS.test(text)
    ? changes.map((change) => text.replace(/-?\d+/g, (n) => String(change(Number(n)))))
    : [ANY];
}

function valueOf(name: string, text: string): Value {
  if (text === ANY) return new Unknown(`${name} may have any value`);
  const items = (text.match(/-?\d+/g) ?? []).map(Number);
  return text.startsWith('(') ? items : text.startsWith('[') ? new List(items) : items[0];
}

/** The value of a setting in this run. `others` are all its values if `isListed`, and else samples of them. */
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
  const samples = isListed ? [] : others.length > 0 ? rest : samplesLike(first);
  if (!settings.has(name))
    settings.set(name, { name, surrounding, span: m.span, text, choices: isListed ? rest : undefined, samples });
  return values.get(text) ?? valueOf(name, text);
}
