import { CuteError } from '../../algebra/error.ts';
import { isLayout } from '../../algebra/layout.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { CopyAtom, ThrCopy } from '../../atoms/tiled-copy.ts';
import { MmaAtom } from '../../atoms/tiled-mma.ts';
import { presentations } from '../../machine/presentation.ts';
import { summarize } from '../../machine/summary.ts';
import type { Sample, Trace } from '../../machine/trace.ts';
import { asValue } from '../../machine/type.ts';
import { Unknown, type Value, isOperation } from '../../machine/value.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Mask } from '../../tensor/mask.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { hopperSubject } from './async-demand.ts';
import { hopperTabs } from './async-tabs.ts';
import { atomOf, copyTabs, mmaTabs } from './atom.ts';
import { type Drawing, type Tab, asPicture } from './drawing.ts';
import { drawOffsets, layoutTabs, swizzleTabs } from './layout.ts';
import { asMatrix, hasWholeOperands, matrixLayout } from './matrix.ts';
import { drawPartition } from './partition.ts';
import type { Picture, PictureRequest } from './picture.ts';
import { oneRepeat } from './repeat.ts';
import { sharingOf } from './sharing.ts';
import { walkTabs } from './walk.ts';

/** These say nothing of what no thread holds. */
const BY_THREAD = new Set(['partition', 'repeat', 'atom']);
const MATRIX = { id: 'matrix', label: 'As a matrix' };

/** The variable that holds a tensor, or else the nearest one that it was cut from. */
function nameOf(trace: Trace, tensor: Tensor): string {
  for (let from: Tensor | undefined = tensor; from; from = from.step?.parent) {
    const found = trace.bindings.find(({ samples }) => samples.some(({ value }) => value === from));
    if (found) return from === tensor ? found.name : `part of ${found.name}`;
  }
  return (tensor.iterator instanceof Pointer && tensor.iterator.name) || 'the tile';
}

function tensorTabs(trace: Trace, tensor: Tensor, name: string, { mask }: Pick<Sample, 'mask'>): Tab[] {
  const offsets: Tab = {
    id: 'offsets',
    label: 'Offsets',
    draw: (request) => drawOffsets(tensor, name, request, mask.lanes),
  };
  const walk = presentations.get(tensor)?.walk;
  if (walk) return [...walkTabs(walk), offsets];
  const sharing = sharingOf(tensor, mask);
  const matrix: Tab[] = hasWholeOperands(tensor.layout)
    ? [{ ...MATRIX, draw: (request) => drawOffsets(asMatrix(tensor), name, request, mask.lanes) }]
    : [];
  if (!sharing) return [...matrix, offsets];
  const tile = nameOf(trace, sharing.parent);
  return [
    { id: 'partition', label: `On ${tile}`, draw: (request) => drawPartition(sharing, tile, request) },
    { id: 'repeat', label: 'One repeat', draw: (request) => oneRepeat(drawPartition(sharing, tile, request)) },
    ...matrix,
    { ...offsets, label: "One thread's offsets" },
  ];
}

function tabsOf(trace: Trace, value: Value, name: string, sample: Pick<Sample, 'mask'>): Tab[] {
  if (value instanceof Tensor) return tensorTabs(trace, value, name, sample);
  if (isLayout(value)) {
    const matrix = hasWholeOperands(value) ? layoutTabs(matrixLayout(value), name, sample.mask.lanes).slice(0, 1) : [];
    return [...matrix.map((tab) => ({ ...tab, ...MATRIX })), ...layoutTabs(value, name, sample.mask.lanes)];
  }
  if (value instanceof Swizzle) return swizzleTabs(value, name);
  if (value instanceof MmaAtom) return mmaTabs(value, name);
  if (value instanceof CopyAtom || value instanceof ThrCopy)
    return copyTabs(value instanceof ThrCopy ? value.copy : value, name);
  if (isOperation(value))
    return value.kind === 'mma' ? mmaTabs(new MmaAtom(value), name) : copyTabs(atomOf(value), name);
  throw new CuteError(
    value instanceof Unknown ? `Unknown: ${value.reason}` : 'Only layouts, swizzles, tensors and atoms have pictures.',
  );
}

export function pictureOfValue(
  trace: Trace,
  name: string,
  sample: Pick<Sample, 'value' | 'mask'>,
  request: PictureRequest,
  leading: readonly Tab[] = [],
): Picture {
  const value = asValue(sample.value);
  const { mask } = sample;
  const summary = summarize(value, mask.on[request.thread ?? -1] ? (request.thread ?? 0) : mask.first);
  let tabs: Tab[] = [];
  let drawing: Drawing;
  const chosen = (): Tab | undefined => tabs.find(({ id }) => id === request.tab) ?? tabs[0];
  try {
    tabs = [
      ...leading,
      ...tabsOf(trace, value, name, sample).filter(({ id }) => leading.length === 0 || !BY_THREAD.has(id)),
    ];
    drawing = chosen()?.draw(request) ?? { grids: [] };
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
    drawing = { grids: [], notes: [error.message] };
  }
  const note = presentations.get(value as object)?.note;
  const subtitle = summary.kind === 'unknown' ? '' : summary.kind === 'tensor' ? (summary.layout ?? '') : summary.text;
  return {
    ...asPicture(name, subtitle, drawing),
    tabs: tabs.map(({ id, label }) => ({ id, label })),
    tab: chosen()?.id ?? '',
    notes: [...(drawing.notes ?? []), ...(note === undefined ? [] : [note])],
  };
}

export function pictureOfBinding(trace: Trace, request: PictureRequest): Picture {
  const record = trace.bindings.at(request.binding);
  const missing = { value: new Unknown('there is no such value in this run'), mask: Mask.all(1) };
  const sample = record?.samples[request.round ?? 0] ?? record?.samples[0] ?? missing;
  const subject = hopperSubject(asValue(sample.value));
  const leading = subject && hopperTabs(subject, sample.mask);
  return pictureOfValue(trace, record?.name ?? '', sample, request, leading);
}
