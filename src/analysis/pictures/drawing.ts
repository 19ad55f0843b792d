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

/** A drawing by itself, with no tabs. */
export function asPicture(title: string, subtitle: string, drawing: Drawing): Picture {
  return {
    title,
    subtitle,
    tabs: [],
    tab: '',
    arrangement: 'row',
    pages: [],
    threads: 0,
    followsThread: false,
    notes: [],
    ...drawing,
  };
}
