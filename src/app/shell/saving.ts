import type { Exportable } from '../../views/exportable.ts';
import { writers } from '../../views/formats.ts';
import { palettes, printPalette } from '../../views/palette.ts';
import { download, fileStem } from '../controls/download.ts';

const types = { svg: 'image/svg+xml', tex: 'application/x-tex', csv: 'text/csv' };

export type Format = keyof typeof types | 'png';

// Browsers refuse a larger canvas.
const longestSide = 16_000;
const mostPixels = 100e6;

/** At twice the size, for sharp slides. */
async function rasterize(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = image;
  const scale = Math.min(2, longestSide / Math.max(width, height), Math.sqrt(mostPixels / (width * height)));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function saveAs(format: Format, subject: Exportable, forPrint: boolean): Promise<void> {
  const written = format === 'png' ? 'svg' : format;
  const text = writers[written](subject, forPrint ? printPalette : palettes.light);
  const file = new Blob([text], { type: types[written] });
  download(`${fileStem(subject.title)}.${format}`, format === 'png' ? await rasterize(file) : file);
}
