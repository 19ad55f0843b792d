import type { Hover, Position } from 'vscode-languageserver';
import type { AccessSummary } from '../analysis/access/summary.ts';
import { bankDrawing } from '../analysis/demand.ts';
import type { Picture } from '../analysis/pictures/picture.ts';
import type { Binding } from '../machine/report.ts';
import { accessAt, isUnder, verdictText } from '../service/accesses.ts';
import { namedAt } from '../service/choice.ts';
import { code, prose, valueHelp } from '../service/hover.ts';
import { bankFigure } from '../views/bank-figure.ts';
import { cornerOf } from '../views/corner.ts';
import { palettes } from '../views/palette.ts';
import { figureToSvg, pictureToSvg } from '../views/svg.ts';
import { banksToText, pictureToText } from '../views/text-grid.ts';
import type { Settings } from './messages.ts';
import { cursorAt } from './positions.ts';
import { type Subject, isCuteValue } from './subject.ts';

/** VS Code cuts Markdown off at 100,000 characters. */
const MOST_CHARACTERS = 90_000;

/** Undefined if it is too large. */
function image(svg: string): string | undefined {
  const markdown = `![picture](data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')})`;
  return markdown.length <= MOST_CHARACTERS ? markdown : undefined;
}

function valuePicture(whole: Picture, { hoverPictures, theme = 'light' }: Settings): string[] {
  if (whole.grids.length === 0) return whole.notes.map(prose);
  const picture = cornerOf({ ...whole, title: '', subtitle: '' }, 8, whole.grids.length > 1 ? 8 : 16);
  const drawn =
    hoverPictures === 'image'
      ? image(pictureToSvg(picture, { palette: palettes[theme], largestCell: whole.threads > 0 ? 24 : undefined }))
      : undefined;
  return [drawn ?? code(pictureToText(picture))];
}

/** A hover is low, so the picture comes right under the value. */
function bindingHelp({ inspection, report }: Subject, binding: Binding, settings: Settings): string[] {
  const [value, ...rest] = valueHelp({ ...binding, layout: undefined }, report.thread);
  const picture = binding.drawable ? valuePicture(inspection.picture({ binding: binding.id }), settings) : [];
  return [value, ...picture, ...rest];
}

async function accessHelp(
  { inspection }: Subject,
  access: AccessSummary,
  { hoverPictures, theme = 'light' }: Settings,
): Promise<string[]> {
  const words = [code(`${access.op} ${access.buffer}: ${verdictText(access)}`)];
  if (access.space !== 'shared') return [...words, ...access.notes.map(prose)];
  await bankDrawing.load();
  const picture = inspection.banks({ access: access.id });
  if (picture.lanes.length === 0) return [...words, ...access.notes.map(prose)];
  const drawn =
    hoverPictures === 'image' ? image(figureToSvg(bankFigure(access, picture, palettes[theme]), 'banks')) : undefined;
  return [...words, drawn ?? code(banksToText(picture))];
}

/** For a value of CuTe, for an access, or for a line that could not be read. Elsewhere the language's own server speaks alone. */
export async function hoverAt(subject: Subject, position: Position, settings: Settings): Promise<Hover | null> {
  const { here, lines, answer, isHere } = subject;
  const cursor = cursorAt(position, lines);
  const named = namedAt(here, cursor);
  const binding = named && named.line <= cursor.line && isCuteValue(named) ? named : undefined;
  const access = accessAt({ ...here, accesses: here.accesses.filter((each) => isUnder(each, cursor)) }, cursor);
  const parts = binding
    ? bindingHelp(subject, binding, settings)
    : access
      ? await accessHelp(subject, access, settings)
      : [];
  const details = answer.findings.flatMap(({ detail, ...place }) =>
    detail && isHere(place) && place.line === cursor.line ? code(`cutescope: ${detail}`) : [],
  );
  const value = [...parts, ...details].join('\n\n');
  return value === '' ? null : { contents: { kind: 'markdown', value }, range: cursor.range };
}
