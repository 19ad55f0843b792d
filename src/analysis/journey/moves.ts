import { type Access, type Instruction, type Move, type Slot, type Trace, ofFirstRun } from '../../machine/trace.ts';
import type { Excerpts } from '../access/excerpts.ts';

interface Issued {
  readonly access: Access;
  readonly instruction: Instruction;
}

function slotOf({ access: { pointer, bytes }, instruction: { at, region } }: Issued): Slot {
  return { home: pointer.buffer, name: pointer.name, region, at, bits: 8 * bytes };
}

/** Whether code only names a place, as `a[i]`, `t(i, j)` and `*(float4*)&p[i]` do. */
function isPlace(code: string): boolean {
  let outline = code.replace(/_cast\s*<[^>]*>|->|\([\w\s:]+\*\s*\)/g, '');
  for (let before = ''; before !== outline;)
    [before, outline] = [outline, outline.replace(/\([^()[\]]*\)|\[[^()[\]]*\]/g, '.')];
  return outline !== '.' && /^[*&\s]*[\w.]+$/.test(outline);
}

/** `to[…] = from[…]` hands the element on as it is. What any other expression does with it is not tracked. */
function isPlainAssignment(excerpts: Excerpts, load: Issued, store: Issued): boolean {
  const [from, to] = [load.access.span, store.access.span];
  if (
    load.access.op !== 'ld' ||
    load.access.path !== store.access.path ||
    load.instruction.mask !== store.instruction.mask
  )
    return false;
  const between = excerpts.of({
    ...from,
    line: to.endLine,
    column: to.endColumn,
    endLine: from.line,
    endColumn: from.column,
  });
  const after = excerpts.of({ file: from.file, line: from.endLine, column: from.endColumn, endLine: from.endLine + 1 });
  const code = excerpts.of(from);
  const callee = /^(\w+)\s*\(/.exec(code)?.[1];
  const isVariable = (name: string): boolean =>
    [...load.access.path.bindings.values()]
      .flatMap((here) => [...here.values()])
      .some((record) => record.name === name);
  return (
    between.trim() === '=' &&
    /^\s*([;,]|$)/.test(after) &&
    isPlace(code) &&
    (callee === undefined || isVariable(callee))
  );
}

/** The recorded moves, and one for each load and store that is not part of any, in the order in which they ran. */
export function movesOf(trace: Trace, excerpts: Excerpts): Move[] {
  const issued = ofFirstRun(trace.accesses)
    .flatMap((access) => access.instructions.map((instruction): Issued => ({ access, instruction })))
    .sort((a, b) => a.instruction.time - b.instruction.time);
  const moves = [...trace.moves];
  for (let i = 0, next = 0; i < issued.length; i++) {
    const { time } = issued[i].instruction;
    while (next < trace.moves.length && trace.moves[next].time < time) next++;
    if (next < trace.moves.length && trace.moves[next].start < time) continue;
    const [own, following] = [issued[i], issued.at(i + 1)];
    const store =
      following?.access.op === 'st' && isPlainAssignment(excerpts, own, following) ? issued[++i] : undefined;
    const [from, to] = own.access.op === 'ld' ? [[own], store ? [store] : []] : [[], [own]];
    const { access, instruction } = store ?? own;
    moves.push({
      op: 'copy',
      homes: [...from, ...to].map((side) => side.access.pointer.buffer),
      transfers: () => [{ mask: instruction.mask, from: from.map(slotOf), to: to.map(slotOf) }],
      span: access.span,
      path: access.path,
      round: instruction.round,
      start: time - 1,
      time: instruction.time,
      uncertain: instruction.uncertain,
    });
  }
  return moves.sort((a, b) => a.time - b.time);
}
