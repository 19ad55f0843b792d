import type { Presentation } from '../../machine/presentation.ts';
import type { Tab } from './drawing.ts';
import { drawPartition } from './partition.ts';
import { widthOf } from './positions.ts';
import { REGISTER_BITS } from './sharing.ts';

/** What each thread of a tile iterator loads, with a page for each move. */
export function walkTabs({ frames, tiles }: NonNullable<Presentation['walk']>): Tab[] {
  return tiles.map(({ id, label, tile, axes }) => ({
    id,
    label,
    draw(request) {
      const index = frames[request.page?.[0] ?? 0] ? (request.page?.[0] ?? 0) : 0;
      const { load, notes } = frames[index];
      const pages = [{ label: 'Move', size: frames.length, index, names: frames.map((frame) => frame.label) }];
      if (!load) return { grids: [], pages, notes };
      const registers = Array.from({ length: load.values }, (_, value) => ({
        value,
        index: value,
        register: Math.floor((value * widthOf(tile)) / REGISTER_BITS),
      }));
      const step = { parent: tile, redo: () => tile, axes };
      const drawing = drawPartition(
        { ...load, parent: tile, tile, step, registers, isExtended: false },
        label,
        request,
      );
      return { ...drawing, pages, notes: [...notes, ...(drawing.notes ?? [])] };
    },
  }));
}
