import type { FixGroup } from '../../analysis/fix/fix.ts';
import { type Setup, limits } from './setup.ts';

/** Where the search for a swizzle starts. A swizzle takes the place of padding. */
export function unswizzled(setup: Setup): Setup {
  return { ...setup, bits: 0, padding: 0 };
}

/** What to set, and to say, given the fixes for the unswizzled setup. */
export function adviceFrom(
  [group]: readonly FixGroup[],
  setup: Setup,
): { readonly change: Partial<Setup>; readonly text: string } {
  const unpadded = setup.padding > 0 ? ' The padding is taken out.' : '';
  if (!group) return { change: { bits: 0, padding: 0 }, text: `This access needs no swizzle.${unpadded}` };
  const { swizzle, perfect } = group.candidates.find((candidate) => candidate.swizzle) ?? {};
  if (!swizzle || swizzle.base > limits.base || swizzle.shift > limits.shift)
    return { change: {}, text: 'No swizzle lowers the number of wavefronts.' };
  const text = perfect
    ? 'This is the simplest swizzle with no conflict.'
    : 'No swizzle ends the conflict. This one comes nearest.';
  return { change: { ...swizzle, padding: 0 }, text: text + unpadded };
}
