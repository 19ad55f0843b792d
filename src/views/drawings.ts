import { greatest } from 'd3';
import type { AccessSummary } from '../analysis/access/summary.ts';
import type { PictureRequest } from '../analysis/pictures/picture.ts';
import type { Inspection } from '../service/inspection.ts';
import { exportedBanks } from './bank-figure.ts';
import type { Exportable } from './exportable.ts';
import { exportedMap } from './map-figure.ts';

// The drawings of a run, for hosts that want one at a time. Each function gives the drawing, or why there is none.

/** The cells of `request.thread` are inverted, if it is set. */
export function drawValue(inspection: Inspection, request: PictureRequest): Exportable | string {
  const picture = inspection.picture({ ...request, thread: request.thread ?? 0 });
  return picture.grids.length > 0 ? { title: picture.title, picture, thread: request.thread } : picture.notes.join(' ');
}

/** With no name, the launch that has the most accesses. */
export function drawMap(inspection: Inspection, name?: string): Exportable | string {
  const { launches, accesses } = inspection.report();
  const names = launches.map(({ kernel, instance }) => instance ?? kernel);
  const named = [...launches.keys()].filter(
    (i) => name === undefined || name === names[i] || name === launches[i].kernel,
  );
  const launch = greatest(named, (i) => accesses.filter((access) => access.launch === i).length);
  if (launch === undefined)
    return launches.length === 0
      ? 'No kernel was launched.'
      : `There is no kernel named ${name}. These ran: ${[...new Set(names)].join(', ')}`;
  const map = inspection.map(launch);
  return map.nodes.length > 0
    ? exportedMap(map)
    : [`${map.title} touches no memory that is known.`, ...map.notes].join(' ');
}

/** Which thread touches which element. */
export function drawThreads(
  inspection: Inspection,
  { id, op, buffer, line }: AccessSummary,
  pass = 0,
): Exportable | string {
  const [picture, title] = [inspection.threads({ access: id, pass }), `${op} ${buffer}, line ${line}`];
  return picture.grids.length > 0 ? { title, picture: { ...picture, title } } : picture.notes.join(' ');
}

/** The access that is meant by a line, by the end of its file's name and by a buffer. A shared one comes first. */
export function accessOnLine(inspection: Inspection, line: number, file = '', name?: string): AccessSummary | string {
  const here = inspection.report().accesses.filter((access) => access.line === line && access.file.endsWith(file));
  const access = greatest(
    here.filter(({ buffer }) => name === undefined || buffer === name),
    ({ space }) => Number(space === 'shared'),
  );
  return access ?? `No access${name === undefined ? '' : ` to ${name}`} ran on line ${line}.`;
}

/** Which lane goes to which bank, in the worst instruction of a shared access. */
export function drawBanks(inspection: Inspection, access: AccessSummary): Exportable | string {
  const picture = inspection.banks({ access: access.id });
  return picture.lanes.length > 0 ? exportedBanks(access, picture) : picture.notes.join(' ');
}
