import { count } from '../algebra/format.ts';
import type { BankPicture, LaneAccess } from '../analysis/access/bank-picture.ts';
import { BANKS, BANK_BYTES } from '../tensor/hardware.ts';
import { bankOf, type BankSpot, wordsOf } from './bank-chart.ts';
import type { TensorElement } from './element.ts';
import { numberList } from './reading.ts';

// A bank picture in words, and the link between its words of memory and a tensor's elements.

/** The first element that `lane` touches in `word`. */
export function offsetIn({ elementBits }: BankPicture, lane: LaneAccess, word: number): number {
  return lane.offset + Math.floor((Math.max(0, word * BANK_BYTES - lane.byte) * 8) / elementBits);
}

/** The words in which the instruction touches an element: one spot for each phase that does. */
export function spotsOf(picture: BankPicture, element: TensorElement | undefined): BankSpot[] {
  if (element?.elements !== picture.elements || element.offset === null) return [];
  const { offset } = element;
  const byteOf = (lane: LaneAccess): number => ((offset - lane.offset) * picture.elementBits) / 8;
  const touching = picture.lanes.filter((lane) => byteOf(lane) >= 0 && byteOf(lane) < picture.bytes);
  return picture.phases.flatMap((_, phase) => {
    const lanes = touching.filter((lane) => lane.phase === phase);
    return lanes.length > 0 ? [{ word: Math.floor((lanes[0].byte + byteOf(lanes[0])) / BANK_BYTES), lanes }] : [];
  });
}

/** The lanes of a phase that need a bank, such as `0–3, 8`. */
export function lanesOnBank(picture: BankPicture, phase: number, bank: number): string {
  const lanes = picture.lanes.filter(
    (lane) => lane.phase === phase && wordsOf(lane, picture.bytes).some((word) => bankOf(word) === bank),
  );
  return numberList(lanes.map(({ lane }) => lane));
}

/** How the count comes about, in two or three sentences. */
export function explanation(picture: BankPicture, op: string): string {
  const { phases, bytes, wavefronts, ideal } = picture;
  const busy = phases.filter((phase) => phase.wavefronts > 0);
  if (busy.length === 0) return '';
  const width = busy[0].lastLane - busy[0].firstLane + 1;
  const moves = op.endsWith('matrix') ? 'Each lane names a row of 16 bytes' : `Each lane moves ${count(bytes, 'byte')}`;
  const paired = width * bytes > BANKS * BANK_BYTES ? ', doubled because the lanes read in pairs' : '';
  const served = width === BANKS ? 'the warp is served in one phase' : `lanes are served ${width} to a phase`;
  const unit = op === 'cp.async' || op === 'atomic' ? 'lane' : 'word';
  const sum = busy.reduce((all, phase) => all + phase.wavefronts, 0);
  const total = busy.length > 1 ? `${busy.map((phase) => phase.wavefronts).join(' + ')} = ${sum}` : sum;
  const cause =
    op === 'atomic'
      ? 'This atomic takes several passes, which make'
      : 'How its rows in global memory fall on these lines makes';
  const rest = sum === wavefronts ? '' : ` ${cause} it ${wavefronts}.`;
  const rule = `${moves}; ${served}${paired}. A bank serves one ${unit} a wavefront, so the busiest bank sets a phase’s cost: ${total}.${rest}`;
  if (wavefronts <= ideal || sum === busy.length) return rule;
  const worst = phases.findIndex((phase) => phase.wavefronts === Math.max(...busy.map((each) => each.wavefronts)));
  const bank = phases[worst].loads.indexOf(phases[worst].wavefronts);
  return `${rule} Lanes ${lanesOnBank(picture, worst, bank)} collide in bank ${bank}.`;
}
