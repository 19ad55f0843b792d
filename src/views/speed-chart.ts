import { max, scaleBand, scaleLinear } from 'd3';
import type { Figure } from './figure.ts';
import { type Mark, textWidth } from './marks.ts';
import type { Palette } from './palette.ts';

export interface Bar {
  readonly label: string;
  /** Absent for a run that is still to come, or that failed. */
  readonly tflops?: number;
  /** Stands after the bar, or in its place. */
  readonly note?: string;
  readonly stressed?: boolean;
}

const font = 11;
const rowHeight = 20;
const axisHeight = 26;
const gap = 10;

/** A rate in the unit that suits `largest`. */
export function rateText(tflops: number, largest = tflops): string {
  const { factor, name } = unitFor(largest);
  return Number.isFinite(tflops) ? `${Number((tflops * factor).toPrecision(3))} ${name}` : 'too short to time';
}

function unitFor(tflops: number): { factor: number; name: string } {
  return tflops >= 0.1 ? { factor: 1, name: 'TFLOP/s' } : { factor: 1000, name: 'GFLOP/s' };
}

/** One bar for each run, in order. */
export function speedChart(bars: readonly Bar[], width: number, palette: Palette): Figure {
  const largest = max(bars, (bar) => bar.tflops) ?? 1;
  const unit = unitFor(largest);
  const after = ({ tflops, note }: Bar): string =>
    [tflops !== undefined && rateText(tflops, largest), note].filter(Boolean).join(', ');
  const left = 2 * gap + (max(bars, ({ label }) => textWidth(label, font)) ?? 0);
  const right = Math.max(left + 60, width - gap - textWidth('000.00 TFLOP/s, best', font));
  const x = scaleLinear([0, largest * unit.factor], [left, right]).nice(5);
  const height = axisHeight + rowHeight * bars.length;
  const y = scaleBand(bars.keys(), [axisHeight, height]).padding(0.25);
  const text = (
    content: string,
    at: number,
    middle: number,
    anchor: 'start' | 'middle' | 'end',
    fill: number,
    bold?: boolean,
  ): Mark => ({ type: 'text', text: content, x: at, y: middle, size: font, anchor, fill, bold });
  const ticks = x.ticks(5);
  const marks = bars.flatMap((bar, i): Mark[] => {
    const end = Number.isFinite(bar.tflops) ? x(bar.tflops! * unit.factor) : left;
    const middle = y(i)! + y.bandwidth() / 2;
    return [
      text(bar.label, left - gap, middle, 'end', bar.tflops === undefined ? palette.muted : palette.ink, bar.stressed),
      {
        type: 'rect',
        x: left,
        y: y(i)!,
        width: end - left,
        height: y.bandwidth(),
        fill: bar.stressed ? palette.selected : palette.faint,
      },
      text(after(bar), end + gap / 2, middle, 'start', palette.softInk, bar.stressed),
    ];
  });
  const rules: Mark = {
    type: 'lines',
    segments: ticks.flatMap((tick) => [x(tick), axisHeight - 4, x(tick), height]),
    stroke: palette.neutral,
    width: 1,
  };
  const axis = ticks.map((tick) => text(x.tickFormat(5)(tick), x(tick), axisHeight / 2, 'middle', palette.muted));
  return {
    width,
    height,
    marks: [rules, ...axis, text(unit.name, left - 3 * gap, axisHeight / 2, 'end', palette.muted), ...marks],
  };
}
