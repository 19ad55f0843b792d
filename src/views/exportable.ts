import type { Picture } from '../analysis/pictures/picture.ts';
import type { Figure } from './figure.ts';
import type { Colouring } from './fills.ts';
import type { Palette } from './palette.ts';

/** A heading row, then the data. */
export type Table = readonly (readonly (string | number)[])[];

/** Anything on the screen that can be saved: a picture of grids, or another drawing. */
export type Exportable = { readonly title: string } & (
  | { readonly picture: Picture; readonly colouring?: Colouring; readonly thread?: number }
  | { readonly figure: (palette: Palette) => Figure; readonly table: () => Table }
);
