import { type Access, roundLabel } from '../../machine/trace.ts';
import { BANKS, BANK_BYTES } from '../../tensor/hardware.ts';
import { type Finding, listOf } from './finding.ts';
import type { Merged } from './merging.ts';
import { costText, plainIdeal, sourceExcess } from './notes.ts';
import { bufferName } from './tile.ts';
import type { Verdict } from './verdict.ts';
import { combinesLanes, phasesOf, warpAddresses } from './wavefronts.ts';

/** A global access is mentioned from twice its ideal number of sectors on, and warned of from eight times. */
const SECTOR_RATIOS = { info: 2, warning: 8 };

export function accessText({ op, bytes, matrices, pointer }: Access): string {
  const name = bufferName(pointer);
  if (matrices !== undefined) return `${op}.x${matrices} ${op === 'ldmatrix' ? 'from' : 'to'} ${name}`;
  const verb = op === 'ld' ? 'load' : op === 'st' ? 'store' : op;
  const reads = op === 'ld' || (op === 'cp.async' && pointer.buffer.space === 'global');
  return `${bytes}-byte ${verb} ${reads ? 'from' : op === 'atomic' ? 'on' : 'to'} ${name}`;
}

function collision(access: Access, { instruction, warp }: Verdict): string {
  const bytes = warpAddresses(access.instructions[instruction], warp);
  const phase = phasesOf(access, bytes).reduce((a, b) => (b.wavefronts > a.wavefronts ? b : a));
  if (access.bypassesCache && phase.wavefronts <= 1)
    return `The shared layout cuts up the rows of warp ${warp}: cp.async.cg writes a global row at once only into one line of 128 bytes, in order or XOR-swizzled`;
  const bank = phase.loads.indexOf(phase.wavefronts);
  const span = Math.ceil(access.bytes / BANK_BYTES);
  const words = [...bytes].map((byte) => Math.floor(byte / BANK_BYTES));
  const lanes = [...words.keys()].filter(
    (lane) =>
      lane >= phase.firstLane &&
      lane <= phase.lastLane &&
      !Number.isNaN(words[lane]) &&
      (words[lane] & (BANKS - span)) === bank &&
      (!combinesLanes(access) || words.indexOf(words[lane], phase.firstLane) === lane),
  );
  const { round: own, rerun } = access.instructions[instruction];
  const isOther = rerun && rerun !== 'any' && String(rerun) !== String(access.path.launch?.block);
  const round = [isOther ? `block ${String(rerun)}` : '', roundLabel(own)].filter(Boolean).join(', ');
  const banks = span > 1 ? `banks ${bank} to ${bank + span - 1}` : `bank ${bank}`;
  return `Lanes ${listOf(lanes)} of warp ${warp} collide in ${banks}${round && ` (${round})`}`;
}

/** On an H200, rows of 64 bytes took three times as long as whole ones, and rows of 32 bytes seven times. */
function sourceFindings(access: Access, verdict: Verdict): Finding[] {
  const excess = sourceExcess(access, verdict);
  if (excess === undefined) return [];
  const isSlow = verdict.ideal >= Math.max(16, 4 * plainIdeal(access, verdict));
  const message = `short rows: this ${accessText(access)} takes parts of 128-byte lines. ${excess}`;
  return [{ severity: isSlow ? 'warning' : 'info', place: access, message }];
}

function rankOf({ op, pointer }: Access, { wavefronts, ideal }: Verdict): Finding['rank'] {
  return { topic: `${op} ${bufferName(pointer)}`, gravity: wavefronts / ideal };
}

/** `proviso` names the guesses that the count rests on. */
export function conflictFindings(
  access: Access,
  verdict: Verdict,
  merged: Merged | undefined,
  proviso: string | undefined,
): Finding[] {
  const judged = merged ?? verdict;
  const ofSource = sourceFindings(access, verdict);
  if (judged.wavefronts <= judged.ideal) return ofSource;
  const { uncertain } = access.instructions[verdict.instruction];
  const isBound = uncertain && access.condition !== undefined;
  const vectors = merged ? `, merged into ${merged.bytes}-byte vectors,` : '';
  const cost = `takes ${isBound ? 'up to ' : ''}${costText(judged, access)}${proviso ? `, ${proviso}` : ''}`;
  const lanes = merged ? collision({ ...access, ...merged }, merged) : collision(access, verdict);
  const doubt = isBound ? `. Which threads take part is not known: ${access.condition?.text}` : '';
  const message = `bank conflict: this ${accessText(access)}${vectors} ${cost}. ${lanes}${doubt}`;
  return [
    { severity: 'warning', place: access, message, code: 'bank-conflict', rank: rankOf(access, judged) },
    ...ofSource,
  ];
}

export function coalescingFindings(access: Access, verdict: Verdict, merged: Merged | undefined): Finding[] {
  const ifMerged = merged
    ? `. If the compiler merges it into ${merged.bytes}-byte vectors: ${costText(merged, access)}`
    : '';
  const cost = `this ${accessText(access)} takes ${costText(verdict, access)}`;
  const ratio = ({ wavefronts, ideal }: Verdict): number => wavefronts / ideal;
  // A few lanes that straddle a sector's edge are not worth a word.
  if (Math.min(ratio(verdict), ratio(merged ?? verdict)) < SECTOR_RATIOS.info || verdict.wavefronts <= 2) return [];
  const isFarOff = ratio(merged ?? verdict) >= SECTOR_RATIOS.warning && verdict.wavefronts > 16;
  const message = `poor coalescing: ${cost} in warp ${verdict.warp}${ifMerged}`;
  return [{ severity: isFarOff ? 'warning' : 'info', place: access, message, rank: rankOf(access, verdict) }];
}
