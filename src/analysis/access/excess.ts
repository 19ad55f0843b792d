import { volume } from '../../machine/block.ts';
import { encloses } from '../../machine/span.ts';
import { type Access, type Shortcut, type Trace, isAfterSkip } from '../../machine/trace.ts';
import type { Cost } from './summary.ts';

/** The loops around a place of which rounds were skipped. */
export function shortcutsAround({ shortcuts }: Trace, { span, path }: Pick<Access, 'span' | 'path'>): Shortcut[] {
  const places = [span, ...path.chain().flatMap(({ from, span: call }) => (from.launch ? [call] : []))];
  return [...shortcuts.values()].filter(({ span: loop }) => places.some((place) => encloses(loop, place)));
}

/**
 * The wavefronts above the ideal that an access takes over its whole launch. It is an estimate: the rounds and blocks
 * that were not run are taken to be like those that were. `total` is the sum over those.
 */
export function excessOverLaunch(trace: Trace, access: Access, total: Cost): number {
  const last = access.instructions.some(({ round }) => isAfterSkip(round)) ? 1 : 0;
  const rounds = shortcutsAround(trace, access).reduce((all, loop) => all * (loop.total / (loop.ran + last) || 1), 1);
  return Math.round((total.wavefronts - total.ideal) * rounds * volume(access.path.launch?.grid ?? [1, 1, 1]));
}
