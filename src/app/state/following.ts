import type { AnalysedReport } from '../../analysis/access/summary.ts';
import type { Stop } from '../../analysis/journey/journey.ts';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Binding } from '../../machine/report.ts';
import { WARP } from '../../tensor/hardware.ts';
import { spotsOf } from '../../views/bank-reading.ts';
import { elementAt, findElement, type Spot, type TensorElement } from '../../views/element.ts';
import { read } from '../../views/reading.ts';
import type { Run } from '../../workers/client.ts';
import { accessKey, keyOf } from './keys.ts';
import { lineAt } from './files.ts';
import { updateWorkspace, useStore } from './store.ts';
import type { AccessView } from './workspace.ts';

// Following one element: which one, and the way from a stop of its journey to the cell that shows it.

export interface Followed {
  readonly element: TensorElement & { readonly offset: number };
  /** Such as `gA (3,17)`. */
  readonly name: string;
}

/** Only an element of global or shared memory, at a known offset, has a journey. */
export function followable(spot: Spot | undefined): Followed | undefined {
  const element = spot?.grid.space === 'global' || spot?.grid.space === 'shared' ? elementAt(spot) : undefined;
  if (!spot || !element || element.offset === null) return undefined;
  return { element: { ...element, offset: element.offset }, name: `${spot.grid.label} ${read(spot).coordinate}` };
}

/** Bounds the pictures that are made in search of one cell. */
const mostPictures = 96;

function nextPage({ pages }: Picture): number[] | undefined {
  const mode = pages.findIndex(({ index, size }) => index + 1 < size);
  return mode < 0 ? undefined : pages.map(({ index }, i) => (i < mode ? 0 : index + Number(i === mode)));
}

interface FoundCell {
  readonly binding: Binding;
  readonly picture: Picture;
  readonly spot: Spot;
}

/** The first of these tensors, and its page, in which the element has a cell. */
async function locate(run: Run, tensors: readonly Binding[], element: TensorElement): Promise<FoundCell | undefined> {
  let budget = mostPictures;
  for (const binding of tensors) {
    for (let page: number[] | undefined = []; page && budget-- > 0;) {
      const picture = await run.picture({ binding: binding.id, page });
      if (!picture?.grids.some((grid) => grid.elements === element.elements)) break;
      const spot = findElement(picture, element);
      if (spot) return { binding, picture, spot };
      page = nextPage(picture);
    }
  }
  return undefined;
}

/** The first instruction of a stop's line and loop round in which the thread's warp touches the element. */
async function locateInstruction(
  run: Run,
  report: AnalysedReport,
  stop: Stop,
  thread: number,
  element: TensorElement,
): Promise<AccessView | undefined> {
  let budget = mostPictures;
  const warp = Math.floor(thread / WARP);
  for (const access of report.accesses.filter(
    ({ file, line, space }) => file === stop.file && line === stop.line && space === 'shared',
  )) {
    const worst = await run.banks({ access: access.id });
    if (worst?.elements !== element.elements) continue;
    for (const [instruction, label] of worst.instructions.entries()) {
      const isInRound = stop.round === '' || `${label},`.startsWith(`${stop.round},`);
      if (!isInRound || budget-- <= 0) continue;
      const picture = await run.banks({ access: access.id, instruction, warp });
      if (picture && spotsOf(picture, element).length > 0) return { key: accessKey(report, access), instruction, warp };
    }
  }
  return undefined;
}

/**
 * Shows a stop's line and selects one of its threads. Where the stop puts the element in memory, a tensor that has it
 * is drawn, by choice one that the line names. Failing that, the instruction is drawn on the banks.
 */
export async function goToStop(
  stops: readonly Stop[],
  index: number,
  wanted = stops[index].threads.at(0),
): Promise<void> {
  const { report, run, workspace, current } = useStore.getState();
  const stop = stops[index];
  const thread = wanted ?? workspace.selection.thread;
  const { elements, offset } = stops.findLast((each, i) => i <= index && each.elements !== undefined) ?? {};
  const element =
    elements === undefined || offset === undefined
      ? workspace.selection.element
      : { elements, offset, row: 0, column: 0 };
  const selection = { thread, element };
  useStore.setState({
    cursor: undefined,
    hover: undefined,
    reveal: { file: stop.file, line: stop.line, focus: false, marked: true },
  });
  updateWorkspace({ selection });
  if (!report || !run || !element || useStore.getState().map) return;

  const words = new Set(lineAt(workspace, stop).match(/\w+/g));
  const rank = (binding: Binding): number => 2 * Number(words.has(binding.name)) + Number(binding.id === current?.id);
  const tensors = report.bindings.filter((b) => b.drawable && b.space === stop.space && b.launch !== null);
  const found =
    stop.elements === undefined
      ? undefined
      : await locate(
          run,
          tensors.toSorted((a, b) => rank(b) - rank(a)),
          element,
        );
  const access = found ? undefined : await locateInstruction(run, report, stop, thread, element);
  const now = useStore.getState();
  if (now.run !== run || now.workspace.selection !== selection) return;
  if (access) updateWorkspace({ access });
  if (!found) return;
  updateWorkspace({
    map: undefined,
    access: undefined,
    shown: { value: keyOf(report, found.binding), page: found.picture.pages.map((page) => page.index) },
    selection: { thread, value: read(found.spot, thread).holder?.value, element: elementAt(found.spot) },
  });
}
