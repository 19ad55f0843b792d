import { basename } from 'node:path';
import { greatest } from 'd3';
import { distinctGaps, verdictLine } from '../analysis/coverage/verdict.ts';
import { bankDrawing, maps } from '../analysis/demand.ts';
import type { Cursor } from '../service/choice.ts';
import { type Shown, shownAt } from '../service/cursor.ts';
import { gapText } from '../service/findings.ts';
import { drawBanks, drawMap, drawThreads, drawValue } from '../views/drawings.ts';
import type { Exportable } from '../views/exportable.ts';
import { writers } from '../views/formats.ts';
import { palettes } from '../views/palette.ts';
import { pictureToSvg } from '../views/svg.ts';
import type { Answer } from './check.ts';
import type { Panel, PanelRequest, Status, View } from './messages.ts';
import { cursorAt } from './positions.ts';
import type { Subject } from './subject.ts';

// What the extension shows beside the text: the picture at the cursor, and the verdict.

interface Choice {
  readonly key: string;
  readonly title: string;
  readonly line: number;
  readonly name?: string;
  readonly tabs?: Panel['tabs'];
  draw(view: View): Exportable | string;
}

const SHARED_TABS = [
  { id: 'banks', label: 'Banks' },
  { id: 'threads', label: 'Threads' },
];

function choiceOf({ inspection, isHere }: Subject, { binding, access }: Shown, at: number): Choice | undefined {
  if (binding) {
    const { id, name, scope, line } = binding;
    return {
      key: `${scope} ${name}`,
      title: name,
      line,
      name,
      draw: ({ tab, page }) => drawValue(inspection, { binding: id, tab, page }),
    };
  }
  if (!access) return undefined;
  const title = `${access.op} ${access.buffer}`;
  const isShared = access.space === 'shared';
  return {
    key: title,
    title,
    line: isHere(access) ? access.line : at,
    tabs: isShared ? SHARED_TABS : [],
    draw: ({ tab, page }) =>
      isShared && tab !== 'threads' ? drawBanks(inspection, access) : drawThreads(inspection, access, page?.[0]),
  };
}

/** On a kernel's first line, its map. */
function choiceAt(subject: Subject, cursor: Cursor): Choice | undefined {
  const { report, isHere, inspection } = subject;
  const kernel = report.kernels.find((each) => isHere(each) && each.line === cursor.line && each.launches.length > 0);
  const shown = shownAt(report, isHere, cursor);
  if (!kernel || (shown.binding && shown.binding.name === cursor.word)) return choiceOf(subject, shown, cursor.line);
  const name = report.launches[kernel.launches[0]].kernel;
  return { key: name, title: kernel.name, line: kernel.line, draw: () => drawMap(inspection, name) };
}

/** Where the cursor's line has no picture, the nearest line above that has one, or else below. */
function choiceNear(subject: Subject, cursor: Cursor): Choice | undefined {
  const { here, report, isHere } = subject;
  const kernels = report.kernels.filter((kernel) => isHere(kernel) && kernel.launches.length > 0);
  const rows = [...here.bindings.filter(({ drawable }) => drawable), ...here.accesses, ...kernels];
  const nearest = greatest(rows, ({ line }) => (line <= cursor.line ? line : -line));
  return nearest && choiceAt(subject, { line: nearest.line });
}

/** A partial run answers only for the cursor's own line. */
export async function panelAt(subject: Subject, request: PanelRequest): Promise<Panel | undefined> {
  const cursor = cursorAt(request.position, subject.lines);
  const choice = choiceAt(subject, cursor) ?? (subject.report.isPartial ? undefined : choiceNear(subject, cursor));
  if (!choice) return undefined;
  await Promise.all([bankDrawing.load(), maps.load()]);
  const { key, title, line, name } = choice;
  const view: View = request.key === key ? request : {};
  const drawing = choice.draw(view);
  const picture = typeof drawing === 'object' && 'picture' in drawing ? drawing.picture : undefined;
  const palette = palettes[request.theme ?? 'light'];
  const tabs = choice.tabs ?? picture?.tabs ?? [];
  return {
    key,
    title,
    place: { uri: request.uri, line, name },
    tabs,
    tab: (tabs.find(({ id }) => id === view.tab) ?? tabs.at(0))?.id ?? '',
    pages: picture?.pages.map(({ label, size, index }) => ({ label, size, index })) ?? [],
    ...(typeof drawing === 'string'
      ? { note: drawing }
      : { svg: picture ? pictureToSvg(picture, { palette, width: request.width }) : writers.svg(drawing, palette) }),
  };
}

/** `id` is the file that was asked about. A header gets the verdict of the document that includes it. */
export function statusOf({ run, findings, snapshot }: Answer, id: string): Status {
  if (!run) return { verdict: 'incomplete', text: 'Not checked', gaps: [findings[0].message] };
  const { report } = run;
  if (!run.hasVerdict) return { text: 'No kernel', gaps: [] };
  return {
    verdict: report.verdict,
    text: (snapshot.id === id ? '' : `${basename(snapshot.file)}: `) + verdictLine(report),
    gaps: distinctGaps(report.gaps).map((gap) => `${basename(gap.file)}:${gap.line}: ${gapText(gap)}`),
  };
}
