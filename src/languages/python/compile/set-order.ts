// A loop over a set of integers follows CPython's hash table, in which each is its own hash.

type Slots = (number | undefined)[];

/** A search looks at this many neighbours before it jumps by the higher bits of the hash. */
const NEIGHBOURS = 9;

function place(slots: Slots, key: number): void {
  for (let rest = Math.abs(key), at = key & (slots.length - 1); ; at = (5 * at + 1 + rest) % slots.length) {
    const last = at + NEIGHBOURS < slots.length ? at + NEIGHBOURS : at;
    for (let i = at; i <= last; i++) if (slots[i] === undefined) return void (slots[i] = key);
    rest = Math.floor(rest / 32);
  }
}

const filled = (slots: Slots): number[] => slots.filter((key) => key !== undefined);

/** As a set holds them that got them one by one. The table grows past four times their number when it is 3/5 full. */
export function inSetOrder(keys: readonly number[]): number[] {
  let slots: Slots = new Array<undefined>(8);
  keys.forEach((key, i) => {
    place(slots, key);
    if (5 * (i + 1) < 3 * (slots.length - 1)) return;
    const held = filled(slots);
    slots = new Array<undefined>(2 ** (32 - Math.clz32(4 * held.length)));
    for (const each of held) place(slots, each);
  });
  return filled(slots);
}
