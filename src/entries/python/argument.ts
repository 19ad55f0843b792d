import { pairsOf } from '../../languages/python/compile/collection.ts';
import type { Context } from '../../languages/python/compile/context.ts';
import type { Assumption } from '../../languages/python/compile/inputs.ts';
import { annotationOf } from '../../languages/python/compile/jit.ts';
import type { Scope } from '../../languages/python/compile/scope.ts';
import { readSetting } from '../../languages/python/compile/settings.ts';
import { Class, Closure, Dict, FALSE, Instance, TRUE } from '../../languages/python/compile/value.ts';
import type { Expr } from '../../languages/python/syntax/ast.ts';
import type { Guess } from '../../machine/guess.ts';
import { drain } from '../../machine/signals.ts';
import type { Value } from '../../machine/value.ts';
import { type Clues, assumption } from './assumption.ts';
import { lastName } from './entry.ts';
import { spelled } from './remedy.ts';

// The arguments of a function that a run starts from.

/** The types that an annotation allows, without the `Optional`, `Union` or `Constexpr` around them. */
function alternatives(node: Expr | undefined): Expr[] {
  if (node?.kind === 'binary') return [node.left, node.right].flatMap(alternatives);
  if (node?.kind === 'tuple') return node.items.flatMap(alternatives);
  if (node?.kind !== 'subscript' || !/^(Optional|Union|Constexpr)$/.test(lastName(node))) return node ? [node] : [];
  return [
    ...alternatives(node.index),
    ...(lastName(node) === 'Optional' ? [{ ...node, kind: 'constant', value: null } as const] : []),
  ];
}

const dotted = (node: Expr): string =>
  node.kind === 'attribute' ? `${dotted(node.object)}.${node.name}` : lastName(node);
const isNone = (node: Expr): boolean => node.kind === 'constant' && node.value === null;

/** A result is the one optional thing without which there is little to see. */
const RESULT = /^(m?[DO]|out(put)?)$/;
const MOST_NESTING = 3;

/** A member of one of the user's enums, or an object of one of their records with its required fields. */
function objectOf(cx: Context, clues: Clues, type: Class, written: string, depth: number): Assumption | undefined {
  const members = type.find('__members__');
  if (members instanceof Dict) {
    const [text, ...others] = pairsOf(members).map(([name]) => `${written}.${String(name)}`);
    return { text, others };
  }
  if (type.scope.frame.isLibrary || depth > MOST_NESTING) return undefined;
  const initialise = type.find('__init__');
  const fields: (readonly [string, Expr | undefined, Scope])[] =
    initialise instanceof Closure && !initialise.code.isLibrary
      ? initialise.definition.params
          .slice(1)
          .flatMap(({ name, kind, fallback, annotation }) =>
            fallback || /rest|keywords/.test(kind) ? [] : [[name, annotation, initialise.scope] as const],
          )
      : [...type.scope.annotations].flatMap(([name, annotation]) =>
          type.find(name) === undefined ? [[name, annotation, type.scope] as const] : [],
        );
  const texts = fields.map(([name, annotation, scope]) => {
    const { text = 'None' } = assumedFor(cx, { ...clues, name }, annotation, scope, depth + 1);
    const number = alternatives(annotation)
      .map(lastName)
      .find((each) => /^(Int|Uint|Float)\d+$/.test(each));
    return `${name}=${/^\w+\[\d/.test(text) ? `from_dlpack(torch.empty(512, 512, dtype=torch.float16, device="cuda"), 16)` : number && text !== 'None' ? `cutlass.${number}(${text})` : text}`;
  });
  return { text: `${written}(${texts.join(', ')})` };
}

function literalsIn(node: Expr): string[] {
  if (node.kind === 'tuple') return node.items.flatMap(literalsIn);
  const value = node.kind === 'constant' ? node.value : undefined;
  return typeof value === 'string' ? [JSON.stringify(value)] : typeof value === 'bigint' ? [String(value)] : [];
}

/** For an annotation such as `tuple[int, int]`. */
function itemsFor(cx: Context, clues: Clues, annotation: Expr, scope: Scope, depth: number): string | undefined {
  if (annotation.kind !== 'subscript' || annotation.index.kind !== 'tuple' || depth > MOST_NESTING) return undefined;
  const texts = annotation.index.items.map((item) =>
    item.kind === 'constant' ? undefined : assumedFor(cx, clues, item, scope, depth + 1).text,
  );
  return texts.every((text) => text !== undefined && !/^\w+\[\d/.test(text)) ? `(${texts.join(', ')})` : undefined;
}

function assumedFor(cx: Context, clues: Clues, annotation: Expr | undefined, scope: Scope, depth = 0): Assumption {
  const all = alternatives(annotation);
  const main = all.find((node) => !isNone(node));
  const listed = main?.kind === 'subscript' && lastName(main) === 'Literal' ? literalsIn(main.index) : [];
  if (listed.length > 0) return { text: listed[0], others: listed.slice(1) };
  const name = lastName(main);
  const type =
    main && main.kind !== 'subscript' && /^[A-Z]/.test(name) ? drain(annotationOf(cx, scope, main)) : undefined;
  const isTorch = type instanceof Class && type.scope.module.frame.name === 'torch';
  const found =
    (type instanceof Class && main ? objectOf(cx, clues, type, dotted(main), depth) : undefined) ??
    assumption(clues, name === 'Type' || name === 'type' ? 'dtype' : name);
  const items = found.text === '()' && main ? itemsFor(cx, clues, main, scope, depth) : undefined;
  const own = { ...found, ...(items && { text: items, others: ['()', 'None'] }), home: scope.module };
  if (isTorch && name === 'dtype')
    return { text: `torch.float${clues.element}`, others: ['torch.bfloat16', 'torch.float32'] };
  if (isTorch || (depth === 0 && !main && clues.isHost && found.form === undefined)) own.form = 'torch';
  if (!all.some(isNone)) return own;
  const choices = [...(own.text === undefined ? [] : [own.text]), ...(own.others ?? [])];
  return RESULT.test(clues.name) ? { ...own, others: [...choices, 'None'] } : { ...own, text: 'None', others: choices };
}

/** A parameter such as `epilogue_args` of a method takes its class's own `EpilogueArguments`, if there is such a record. */
function nestedRecord(cx: Context, clues: Clues, self: Value | undefined): Assumption | undefined {
  if (!(self instanceof Instance) || self.type.scope.parent !== self.type.scope.module) return undefined;
  const written = clues.name.replace(/(?:^|_)(\w)/g, (_all, first: string) => first.toUpperCase());
  for (const name of [written, written.replace(/Args$/, 'Arguments')]) {
    const type = self.type.find(name);
    if (type instanceof Class)
      return { ...objectOf(cx, clues, type, `${self.type.name}.${name}`, 0), home: self.type.scope.module };
  }
  return undefined;
}

function asGuess(name: string, fallback: Value, assumed: () => Assumption): Guess {
  const text = spelled(fallback);
  return {
    name,
    text,
    isConstant: true,
    get others() {
      const { text: first = text, others = [] } = assumed();
      return [first, ...others].filter((other) => other !== text);
    },
  };
}

/** A caller may pass another value. What a decorator has put in the place of a default is a setting already. */
function defaultOf(cx: Context, { definition }: Closure, name: string, fallback: Value): Value {
  const isFlag = fallback === TRUE || fallback === FALSE;
  const isWritten = definition.params.some((param) => param.name === name && param.fallback);
  if (!isWritten) return fallback;
  return readSetting(cx, 'defaults', name, fallback, isFlag ? [TRUE, FALSE] : [], isFlag);
}

export interface Arguments {
  readonly args: Value[];
  readonly keywords: Map<string, Value>;
}

/** What the user gave for each parameter, or else its default, or else a guess. `first` is the object of a method. */
export function assumedArguments(cx: Context, clues: Omit<Clues, 'name'>, closure: Closure, first?: Value): Arguments {
  const { inputs, m } = cx;
  const made: Arguments = { args: [], keywords: new Map() };
  closure.definition.params.forEach(({ name, kind, span, annotation }, i) => {
    if (kind === 'rest' || kind === 'keywords') return;
    m.span = span;
    const isSet = inputs.given(name) !== undefined || Object.hasOwn(inputs.guesses, name);
    const fallback = isSet ? undefined : closure.fallbacks[i];
    const assumed = (): Assumption =>
      nestedRecord(cx, { ...clues, name }, first) ?? assumedFor(cx, { ...clues, name }, annotation, closure.scope);
    if (fallback !== undefined) inputs.defaults.push(asGuess(name, fallback, assumed));
    const value =
      (i === 0 ? first : undefined) ??
      (fallback === undefined ? inputs.request(name, 'parameter', assumed()) : defaultOf(cx, closure, name, fallback));
    if (kind === 'keyword') made.keywords.set(name, value);
    else made.args.push(value);
  });
  return made;
}

/** Those that make an object of the class. An `__init__` with `*args` passes them on to that of a base. */
export function constructorArguments(cx: Context, clues: Omit<Clues, 'name'>, type: Class): Arguments | undefined {
  const all = type.order
    .map(({ attributes }) => attributes.get('__init__')?.value)
    .filter((each): each is Closure => each instanceof Closure && !each.code.isLibrary);
  const last = all.findIndex(({ definition }) => !definition.params.some(({ kind }) => kind === 'rest'));
  const parts = all.slice(0, last < 0 ? undefined : last + 1).map((each) => assumedArguments(cx, clues, each, type));
  if (parts.length === 0) return undefined;
  return {
    args: parts.flatMap(({ args }) => args.slice(1)),
    keywords: new Map(parts.flatMap(({ keywords }) => [...keywords])),
  };
}
