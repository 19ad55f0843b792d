import type { Span } from '../../machine/span.ts';
import type { End, Site, Step } from './steps.ts';

// Which round or block first reaches a line is an accident of the run, so the map follows the order of the text.

const spansTo = ({ span, path }: Site): Span[] => [...path.chain().map((call) => call.span), span];

/** By where they end, since a call runs after its arguments. */
function compare(a: readonly Span[], b: readonly Span[]): number {
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    const order = a[i].file.localeCompare(b[i].file) || a[i].endLine - b[i].endLine || a[i].endColumn - b[i].endColumn;
    if (order !== 0) return order;
  }
  return 0;
}

const placesOf = (ends: readonly End[]): string => ends.map(({ place }) => `${place.key} ${place.name}`).join();

/** A copy whose source was not recorded, as in a round that only a survey ran, is taken to have the same one. */
function repeats(step: Step, first: Step): boolean {
  return (
    step.span === first.span &&
    !step.isComputed &&
    !step.mma &&
    step.from.every(({ place }) => place.space !== 'register') &&
    placesOf(step.to) === placesOf(first.to) &&
    (placesOf(step.from) === placesOf(first.from) || lacksSource(step))
  );
}

const lacksSource = ({ from, to }: Step): boolean =>
  from.length === 0 && to.some(({ accesses }) => accesses.some(({ op }) => op === 'cp.async'));

const SOMEWHERE: End = {
  place: { space: 'global', key: 'global', name: 'an unknown address', extents: [], bits: NaN },
  accesses: [],
};

/** One load or copy between the same arrays is one step, however many calls lead to it. */
export function inTextOrder(steps: readonly Step[]): Step[] {
  const sorted = steps
    .map((step) => ({ step, spans: spansTo(step) }))
    .sort((a, b) => compare(a.spans, b.spans) || a.step.time - b.step.time)
    .map(({ step }, time) => ({ ...step, time }));
  const kept: Step[] = [];
  for (const step of sorted.toSorted((a, b) => Number(lacksSource(a)) - Number(lacksSource(b)))) {
    const index = kept.findIndex((first) => repeats(step, first));
    if (index < 0) {
      kept.push(lacksSource(step) ? { ...step, from: [SOMEWHERE] } : step);
      continue;
    }
    const first = kept[index];
    const [from, to] = (['from', 'to'] as const).map((side) =>
      first[side].map((end, i) => ({ ...end, accesses: [...end.accesses, ...(step[side].at(i)?.accesses ?? [])] })),
    );
    kept[index] = { ...first, from, to, repeats: [...(first.repeats ?? []), step] };
  }
  return kept.sort((a, b) => a.time - b.time);
}
