import { toCsv } from './csv.ts';
import type { Exportable } from './exportable.ts';
import type { Palette } from './palette.ts';
import { figureToSvg, pictureToSvg } from './svg.ts';
import { figureToTikz, pictureToTikz } from './tikz.ts';

type Writer = (subject: Exportable, palette: Palette) => string;

/** The formats that are text, by their files' extension. */
export const writers: Readonly<Record<'svg' | 'tex' | 'csv', Writer>> = {
  svg: (subject, palette) =>
    'picture' in subject
      ? pictureToSvg(subject.picture, { colouring: subject.colouring, thread: subject.thread, palette })
      : figureToSvg(subject.figure(palette), subject.title),
  tex: (subject, palette) =>
    'picture' in subject
      ? pictureToTikz(subject.picture, { colouring: subject.colouring, thread: subject.thread, palette })
      : figureToTikz(subject.figure(palette)),
  csv: toCsv,
};
