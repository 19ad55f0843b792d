import { CuteError } from '../algebra/error.ts';
import type { Exportable } from '../views/exportable.ts';
import { writers } from '../views/formats.ts';
import { palettes, printPalette } from '../views/palette.ts';
import type { SvgOptions } from './svg-options.ts';

const THEMES = { ...palettes, print: printPalette };

/** A text in place of the drawing says why there is none. The engine takes a first choice for a wrong one, which a program would not notice. */
export function svgOf(drawing: Exportable | string, { theme = 'light', tab, page = [] }: SvgOptions): string {
  if (typeof drawing === 'string') throw new CuteError(`nothing to draw. ${drawing}`);
  if (!Object.hasOwn(THEMES, theme)) throw new CuteError(`theme takes light, dark or print, and got "${theme}"`);
  const { tabs = [], pages = [] } = 'picture' in drawing ? drawing.picture : {};
  const ids = tabs.map(({ id }) => id);
  if (tab !== undefined && !ids.includes(tab))
    throw new CuteError(`there is no tab "${tab}". This picture has ${ids.join(', ') || 'none'}`);
  if (page.some((index, i) => index !== pages.at(i)?.index))
    throw new CuteError(
      `there is no page ${page.join()}. This picture has ${pages.map(({ size }) => size).join('×') || 'none'}`,
    );
  return writers.svg(drawing, THEMES[theme]);
}
