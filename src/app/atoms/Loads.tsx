import type { ReactElement } from 'react';
import { search } from '../../atoms/catalogue/search.ts';
import { settings } from './settings.ts';

const SHAPES = ['32x32b', '16x256b', '16x128b', '16x64b'];

/** From a tcgen05 MMA to the instructions that bring its accumulator into registers. */
export function Loads(): ReactElement {
  const open = (shape: string): void => {
    const query = `tcgen05.ld.${shape}`;
    const [hit] = search(query).hits;
    settings.set({
      query,
      arch: undefined,
      kind: undefined,
      type: undefined,
      shape: '',
      view: 'threads',
      atom: hit.entry.name,
    });
  };
  return (
    <section aria-label="Loads of the accumulator">
      <h3>Reading the accumulator</h3>
      <p className="hint">
        No thread holds C. Each warp of four reaches 32 lanes of tensor memory, and loads them with{' '}
        <code>tcgen05.ld</code> in one of these shapes.
      </p>
      <p className="entries">
        {SHAPES.map((shape) => (
          <button key={shape} type="button" onClick={() => open(shape)}>
            {shape}
          </button>
        ))}
      </p>
    </section>
  );
}
