import { insertBefore, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { prefixAt } from './layout-edits.ts';
import { isKernel } from './names.ts';
import { requireAllInstances } from './sizes.ts';
import { type NodeOf, calleeName } from './source.ts';
import { type Program, type Proposal, type Subject, refuse, unlessRefused } from './subject.ts';

// CuTe's `DefaultCopy` assumes no alignment, and so moves one element at a time. Threads that each own 16 bytes then
// collide, where one vector for each would not.

const POLICY = 'AutoVectorizingCopyWithAssumedAlignment<128>';

/** The conflicting copies between shared memory and registers, as vectors of 16 bytes. */
export function vectorProposals(program: Program, { members }: Subject): Proposal[] {
  const { source, costs, seen } = program;
  const narrow = members.filter(({ access }) => {
    const { declared } = access.pointer.buffer;
    const isAligned = declared !== undefined && (declared.isDynamic || declared.alignment >= 16);
    return isAligned && costs.isMerged(access) && costs.excess([{ access }]) > 0;
  });
  const copies = [...new Set(narrow.flatMap(({ access }) => source.nodesAt(access.span)))].filter(
    (node): node is NodeOf<'call'> => node.kind === 'call' && calleeName(node) === 'copy',
  );

  function editOf(copy: NodeOf<'call'>): Edit {
    const [first] = copy.args;
    const owner = source.functionOf(copy);
    const isPlain = seen.accessesAt(copy).every(({ pointer }) => pointer.buffer.space === 'shared');
    if (!owner || !isKernel(owner) || !isPlain || !source.isAlone(first))
      refuse(`the copy on ${source.placeOf(copy.span)} may also be of memory that is not aligned`);
    requireAllInstances(program, copy, 'the alignment');
    const policy = `${prefixAt(source, copy)}${POLICY}{}`;
    return copy.args.length === 3 ? replace(first.span, policy) : insertBefore(first.span, `${policy}, `);
  }

  const proposal: Proposal = {
    moves: 'threads',
    plans: () => [unlessRefused(() => copies.map(editOf))],
    predict: ({ access }) => costs.of(access),
    extraBytes: 0,
    describe: () => ({
      kind: 'threads',
      title: 'Copy in vectors of 16 bytes',
      description:
        'Tells CuTe that the tensors are aligned. Each thread copies the same elements, and shared memory stays as it is.',
      layout: POLICY,
    }),
  };
  return copies.length > 0 ? [proposal] : [];
}
