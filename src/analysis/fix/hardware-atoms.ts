import { laneOf } from '../../algebra/lanes.ts';
import { replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { trailOf } from './layout-site.ts';
import { parametersOf, requireAllInstances } from './sizes.ts';
import type { NodeOf } from './source.ts';
import { type Member, type Program, type Proposal, refuse, unlessRefused } from './subject.ts';
import { demandsOf } from './tensor-flow.ts';
import type { Root, Roots } from './tensor-roots.ts';

// CuTe builds the descriptors of TMA, wgmma and tcgen05 from the layout, so they follow a change of its atom.

const ATOM = /^Layout_(?:K|MN)_(INTER|SW32|SW64|SW128)_Atom$/;
const MODES = ['INTER', 'SW32', 'SW64', 'SW128'];

/** The wider swizzle modes for tensors whose layout starts from an atom such as `GMMA::Layout_K_INTER_Atom`. */
export function atomProposals(
  program: Program,
  roots: Roots,
  own: readonly Root[],
  members: readonly Member[],
): Proposal[] {
  const { source, names, trace, costs } = program;
  const made = own.flatMap((root) =>
    [root, ...trailOf(program, root)].flatMap(({ origin }) => source.nodesAt(origin.span)),
  );
  const isAtom = (node: (typeof made)[number]): node is NodeOf<'name'> =>
    node.kind === 'name' && ATOM.test(node.name) && source.textOf(node.span).includes(node.name);
  const atoms = [...new Set(made.flatMap((node) => [...names.ingredientsOf(node)].filter(isAtom)))];
  const present = Math.max(...atoms.map(({ name }) => MODES.indexOf(ATOM.exec(name)?.[1] ?? '')));

  function edits(mode: string): Edit[] {
    const { descriptor } = demandsOf(program, roots, own, atoms);
    const buffers = new Set(own.map(({ pointer }) => pointer.buffer));
    if (!descriptor && trace.asyncAccesses.some(({ op, pointer }) => op === 'tma' && buffers.has(pointer.buffer)))
      refuse('its TMA descriptor is made from another layout');
    if (own.some(({ start }) => laneOf(start, 0) % (8 * 1024) !== 0))
      refuse('the tensor does not start at a multiple of 1024 bytes');
    return atoms.map((atom) => {
      const tiling = source.ancestorsOf(atom).find(({ kind }) => kind === 'variable' || kind === 'alias') ?? atom;
      const [parameter] = parametersOf(program, tiling).filter((name) => !names.mentionedBy(atom).has(name));
      if (parameter) refuse(`the atom might not divide the tile for another value of \`${parameter}\``);
      requireAllInstances(program, atom, 'the atom');
      return replace(atom.span, source.textOf(atom.span).replace(/_(INTER|SW\d+)_/, `_${mode}_`));
    });
  }

  return (atoms.length > 0 && members.length > 0 ? MODES.slice(present + 1).reverse() : []).map((mode) => {
    const title = atoms[0].name.replace(/_(INTER|SW\d+)_/, `_${mode}_`);
    const description = `Takes the layout atom of the hardware's ${mode.slice(2)}-byte mode, which acts on bytes. The descriptors are made from the layout, and so change with it.`;
    return {
      moves: 'elements',
      plans: () => [unlessRefused(() => edits(mode))],
      predict: ({ access }) => costs.of(access),
      extraBytes: 0,
      describe: () => ({ kind: 'swizzle', title, description, layout: title }),
    };
  });
}
