import { after, start } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { requireRoom } from '../compile/collection.ts';
import { formatted } from '../compile/format.ts';
import { indexOf, itemsOf } from '../compile/iteration.ts';
import { markOf, represented, revealed, stringOf } from '../compile/text.ts';
import { List, NONE, flag } from '../compile/value.ts';
import { natives, text } from './native.ts';

const WHITESPACE = ' \t\n\r\v\f';

export const stringNatives = natives({
  _str: (cx, value: Value) => start(stringOf(cx, value)),
  _repr: (cx, value: Value) => start(represented(cx, value)),
  _format: (cx, value: Value, spec: Value) => start(formatted(cx, value, text(spec))),
  _join: (cx, between: Value, items: Value) =>
    after(itemsOf(cx, items), (all) => {
      const parts = all.map((item) => (item instanceof Unknown ? markOf(item) : text(item)));
      requireRoom(parts.reduce((sum, part) => sum + part.length + text(between).length, 0));
      return parts.join(text(between));
    }),
  _split: (_cx, whole: Value, by: Value) =>
    new List(by === NONE ? text(whole).split(/\s+/).filter(Boolean) : text(whole).split(text(by))),
  _strip(_cx, whole: Value, given: Value, sides: string) {
    const [own, chars] = [text(whole), given === NONE ? WHITESPACE : text(given)];
    let [start, end] = [0, own.length];
    while (sides.includes('l') && start < end && chars.includes(own[start])) start++;
    while (sides.includes('r') && end > start && chars.includes(own[end - 1])) end--;
    return own.slice(start, end);
  },
  _find: (_cx, whole: Value, part: Value) => text(whole).indexOf(text(part)),
  _rfind: (_cx, whole: Value, part: Value) => text(whole).lastIndexOf(text(part)),
  _lower: (_cx, whole: Value) => text(whole).toLowerCase(),
  _upper: (_cx, whole: Value) => text(whole).toUpperCase(),
  _ord: (_cx, character: Value) => text(character).codePointAt(0) ?? 0,
  _chr: (cx, code: Value) => String.fromCodePoint(Math.max(0, Math.min(0x10ffff, indexOf(cx, code)))),
  /** The pattern is always the library's own. */
  _matches: (_cx, pattern: string, whole: Value) => flag(new RegExp(`^(?:${pattern})$`, 'u').test(text(whole))),
  /** The text between the matches of the pattern, with each match's groups in their places. */
  _cut: (_cx, pattern: string, whole: Value) =>
    text(whole)
      .split(new RegExp(pattern))
      .map((part) => part ?? NONE),
  /** `print` in a jit function prints while it is traced, and never again. */
  _write(cx, output: Value) {
    const { m, phase } = cx;
    // The DSL's own trace would have ended at a refusal.
    if (phase === 'running' || phase === 'probed' || (phase === 'traced' && cx.refusal && m.mode === 'execute'))
      return NONE;
    const { unevaluated, uncertainty } = m;
    if (phase === 'traced') Object.assign(m, { unevaluated: 0, uncertainty: undefined });
    try {
      m.write(revealed(cx, text(output)));
    } finally {
      Object.assign(m, { unevaluated, uncertainty });
    }
    return NONE;
  },
});
