import type { Picture, PictureRequest } from './picture.ts';

/** The part of a picture that depends on the tab. */
export type Drawing = Pick<Picture, 'grids'> &
  Partial<Pick<Picture, 'arrangement' | 'pages' | 'threads' | 'followsThread' | 'notes'>>;

/** One way to look at a value. `draw` throws a CuteError that says why, if there is nothing exact to show. */
export interface Tab {
  readonly id: string;
  readonly label: string;
  draw(request: PictureRequest): Drawing;
}
