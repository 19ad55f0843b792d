import { groups, max, range, sum } from 'd3';
import type { BankPicture, LaneAccess, Phase } from '../analysis/access/bank-picture.ts';
import { BANKS, BANK_BYTES } from '../tensor/hardware.ts';
import type { Point } from './camera.ts';
import type { Box } from './marks.ts';
import { bandWidth, type Size } from './scene.ts';

// Where everything stands in the picture of one instruction on the banks: a block for each phase, and in it the rows
// of memory that the phase touches.

export const phaseHeading = 19;
export const gapHeight = 5;
export const loadHeight = 14;
const blockGap = 4;
const margin = 5;
const [leastRow, largestRow, largestCell] = [11, 22, 28];

/** Neighbouring words of one row, and the lanes of one phase that touch them. */
export interface Stretch extends Box {
  readonly word: number;
  readonly words: number;
  readonly lanes: readonly LaneAccess[];
}

export interface Block {
  readonly index: number;
  readonly phase: Phase;
  /** Of its heading. The rows run from `top` to `bottom`, and the banks' loads follow. */
  readonly y: number;
  readonly top: number;
  readonly bottom: number;
  readonly rows: readonly { readonly row: number; readonly y: number; readonly afterGap: boolean }[];
  readonly stretches: readonly Stretch[];
}

export interface BankChart extends Size {
  readonly picture: BankPicture;
  /** Where bank 0 begins, and a bank's width. */
  readonly left: number;
  readonly cell: number;
  readonly rowHeight: number;
  readonly blocks: readonly Block[];
}

/** One word of memory, as one phase touches it. */
export interface BankSpot {
  readonly word: number;
  readonly lanes: readonly LaneAccess[];
}

export function wordsOf({ byte }: LaneAccess, bytes: number): number[] {
  return range(Math.floor(byte / BANK_BYTES), Math.ceil((byte + bytes) / BANK_BYTES));
}

function rowOf(word: number): number {
  return Math.floor(word / BANKS);
}

export function bankOf(word: number): number {
  return word - rowOf(word) * BANKS;
}

/** Rows grow to fill the viewport, but never shrink below what can be read: the chart may be the taller. */
export function bankChart(picture: BankPicture, viewport: Size, top = 0): BankChart {
  const phases = picture.phases.flatMap((phase, index) => {
    const lanes = picture.lanes.filter((lane) => lane.phase === index);
    const touched = [...new Set(lanes.flatMap((lane) => wordsOf(lane, picture.bytes).map(rowOf)))].sort(
      (a, b) => a - b,
    );
    const rows = touched.map((row, i) => ({ row, afterGap: i > 0 && row > touched[i - 1] + 1 }));
    return lanes.length > 0 ? [{ index, phase, lanes, rows }] : [];
  });
  const allRows = phases.flatMap(({ rows }) => rows);
  const gutter = Math.max(bandWidth(max(allRows, ({ row }) => row) ?? 0), viewport.width < 420 ? 30 : 36) + 3;
  const cell = Math.max(6, Math.min(largestCell, Math.floor((viewport.width - gutter - margin) / BANKS)));
  const spare = viewport.width - gutter - margin - cell * BANKS;
  const left = gutter + Math.max(0, Math.floor(spare / 2));
  const fixed =
    phases.length * (phaseHeading + loadHeight + blockGap) + sum(allRows, (row) => (row.afterGap ? gapHeight : 0));
  const fitting = Math.floor((viewport.height - fixed) / allRows.length);
  const rowHeight = Math.max(leastRow, Math.min(largestRow, cell + 5, fitting));

  let height = top;
  const blocks = phases.map(({ index, phase, lanes, rows: touched }): Block => {
    const y = height;
    let bottom = y + phaseHeading;
    const rows = touched.map((row) => {
      bottom += rowHeight + (row.afterGap ? gapHeight : 0);
      return { ...row, y: bottom - rowHeight };
    });
    height = bottom + loadHeight + blockGap;
    // A misaligned vector can run over the end of a row.
    const stretches = groups(lanes, (lane) => Math.floor(lane.byte / BANK_BYTES)).flatMap(([, same]) =>
      groups(wordsOf(same[0], picture.bytes), rowOf).map(([row, words]) => ({
        word: words[0],
        words: words.length,
        lanes: same,
        x: left + bankOf(words[0]) * cell,
        y: rows.find((each) => each.row === row)?.y ?? 0,
        width: words.length * cell,
        height: rowHeight,
      })),
    );
    return { index, phase, y, top: y + phaseHeading, bottom, rows, stretches };
  });
  return { picture, width: left + cell * BANKS + margin, height, left, cell, rowHeight, blocks };
}

export function bankSpotAt({ blocks, cell }: BankChart, [x, y]: Point): BankSpot | undefined {
  const stretch = blocks
    .flatMap((block) => block.stretches)
    .findLast((box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height);
  return stretch && { word: stretch.word + Math.floor((x - stretch.x) / cell), lanes: stretch.lanes };
}
