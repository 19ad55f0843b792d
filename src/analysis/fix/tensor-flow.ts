import { cuteFunctions } from '../../cute/table.ts';
import { type Node, bareType } from '../../languages/cpp/syntax/walk.ts';
import { carriersOf, deducedBy, hasUnderscore, requireCallMade } from './carriers.ts';
import { requireInShape } from './coordinates.ts';
import { storageOf, viewsOf } from './dynamic.ts';
import { isElsewhere, isInUnion, pointsPast } from './elsewhere.ts';
import { requireAllRead } from './hidden.ts';
import { KEEPS_SWIZZLE } from './layout-site.ts';
import { isExtern } from './names.ts';
import { sinksOf } from './pointer.ts';
import { flowOfSize } from './size-flow.ts';
import { type NodeOf, calleeName } from './source.ts';
import { type Program, refuse } from './subject.ts';
import { type Root, type Roots, overlap } from './tensor-roots.ts';

/**
 * - `layout`: the layout that is edited, or one made of it.
 * - `tensor`: a tensor that has it.
 * - `neighbour`: a tensor with another layout, which the run shows to use the same memory at another time.
 * - `memory`: an address of that memory, with no layout. `overlaid` is one inside another member of a union.
 */
type Held = 'layout' | 'tensor' | 'neighbour' | 'memory' | 'overlaid';

/** What the uses of some tensors ask of a new layout. */
export interface Demands {
  /** Code that hands them to wgmma, tcgen05 or TMA. */
  hardware?: Node;
  /** The call that builds a TMA descriptor from the same layout. */
  descriptor?: Node;
  /** For padding: whether an allocation is sized by the layout's cosize. */
  isMeasured?: boolean;
  /** The widest vector in code that did not run. */
  vectorBytes: number;
}

const IGNORES_STRIDES =
  /^(size|shape|rank|depth|cosize|congruent|compatible|print\w*)$|^(co)?(size|rank|depth)_[vt]$|^is_/;
const MOVES_ELEMENTS = /^(copy\w*|gemm|fill|clear|axpby|cooperative_\w+)$/;
const MAKES_REGISTERS = /fragment|_like$/;
const KEEPS_ADDRESS = /^(make_smem_ptr|recast_ptr|raw_pointer_cast|begin|data|get)$/;

/** Follows an edited layout, its tensors and their memory through all the syntax, and refuses a use that would change. */
class TensorFlow {
  readonly demands: Demands = { vectorBytes: 0 };
  private readonly reached = new Map<Held, Set<Node>>();
  private readonly pending: [Node, Held][] = [];
  private readonly edited = new Set<Root>();
  private readonly fields = new Set<string>();
  private readonly made = new Set<Node>();
  private readonly assignments: [NodeOf<'assign'>, Held][] = [];

  constructor(
    private readonly program: Program,
    private readonly roots: Roots,
    private readonly isPadded: boolean,
  ) {}

  add(nodes: readonly Node[], held: Held): void {
    const known = this.reached.get(held) ?? new Set();
    this.reached.set(held, known);
    for (const node of nodes) {
      if (!known.has(node)) this.pending.push([node, held]);
      known.add(node);
    }
  }

  private lose({ span }: Node, what: string): never {
    refuse(`${this.program.source.placeOf(span)} ${what}`);
  }

  private callsOf({ origin }: Root): NodeOf<'call'>[] {
    return this.program.source
      .nodesAt(origin.span)
      .filter((node): node is NodeOf<'call'> => node.kind === 'call' && calleeName(node) === 'make_tensor');
  }

  edit(root: Root): void {
    if (this.edited.has(root)) return;
    const { program } = this;
    const { buffer } = root.pointer;
    const [calls, storage] = [this.callsOf(root), storageOf(program, buffer)];
    if (!storage || calls.length === 0)
      refuse(`the declaration of \`${buffer.name}\` is not in this program, so its other uses are not known`);
    this.edited.add(root);
    this.add(calls, 'tensor');
    for (const node of program.names.ingredientsOf(calls[0].args[0]))
      if (node.kind === 'member') this.fields.add(node.name);
    const views = isExtern(storage)
      ? program.names.kernelsReaching(calls[0]).flatMap((kernel) => viewsOf(program, kernel))
      : [];
    for (const view of [storage, ...views]) {
      if ('kind' in view) this.lose(view, 'gives a second name to the same dynamic shared memory');
      requireAllRead(program, view);
      this.add(view.uses, 'memory');
    }
  }

  run(): void {
    for (const [node, held] of this.pending) {
      const parent = this.program.source.parentOf(node);
      if (!parent) continue;
      if (held === 'layout') this.layoutIn(node, parent);
      else if (held === 'memory' || held === 'overlaid') this.memoryIn(node, parent, held);
      else this.tensorIn(node, parent, held);
    }
    const lost = [...this.edited].flatMap((root) => this.callsOf(root)).find((call) => !this.made.has(call));
    if (lost) this.lose(lost, 'gets its memory in a way that cannot be followed');
    for (const [assignment, held] of this.assignments)
      if (![assignment.target, assignment.value].every((side) => this.reached.get(held)?.has(side)))
        this.lose(assignment, 'assigns one tensor to another, and only one of them would get the new layout');
  }

  /** The call of which the node is the method's object or an argument, and its name. */
  private callOf(node: Node, parent: Node): NodeOf<'call'> | undefined {
    const call = parent.kind === 'member' && parent.object === node ? this.program.source.parentOf(parent) : parent;
    return call?.kind === 'call' && call.callee !== node && (call === parent || call.callee === parent)
      ? call
      : undefined;
  }

  private layoutIn(node: Node, parent: Node): void {
    const { program } = this;
    const declared = parent.kind === 'variable' && parent.type !== node ? bareType(parent.type) : undefined;
    if (declared?.kind === 'name' && declared.args && !program.names.of(declared))
      this.lose(parent, 'spells out the type of the layout');
    const carriers = carriersOf(program, node);
    if (carriers) {
      requireCallMade(program, node, 'the layout');
      return this.add(carriers, 'layout');
    }
    const call = this.callOf(node, parent);
    const name = call ? calleeName(call) : 'name' in parent ? (parent.name ?? '') : '';
    if (this.isPadded && name.startsWith('cosize')) return this.measures(call ?? parent);
    if (IGNORES_STRIDES.test(name) || (parent.kind === 'name' && name === 'Tensor')) return;
    if (call && name === 'make_tensor') return this.laysOut(call);
    if (call && name.startsWith('make_tma_')) return void (this.demands.descriptor ??= call);
    const isSliced = parent.kind === 'call' && parent.callee === node && hasUnderscore(program, parent);
    if (isSliced || KEEPS_SWIZZLE.test(name) || /^get_(non)?swizzle_portion$/.test(name))
      return this.add([call ?? parent], 'layout');
    this.lose(
      parent,
      parent.kind === 'call' && parent.callee === node
        ? 'calls the layout as a function'
        : 'uses the layout for more than this memory',
    );
  }

  private measures(cosize: Node): void {
    const { isAllocated, stray } = flowOfSize(this.program, cosize);
    if (stray) this.lose(stray, 'uses the cosize of the layout, which would change');
    this.demands.isMeasured ||= isAllocated;
  }

  private laysOut(call: NodeOf<'call'>): void {
    const roots = this.roots.at(call.span);
    if (this.roots.makesOthers(call.span)) this.lose(call, 'also lays out memory with it that is not shared');
    if (roots.length === 0) this.lose(call, 'makes another tensor with the layout, and this run does not reach it');
    for (const root of roots) this.edit(root);
  }

  private tensorIn(node: Node, parent: Node, held: 'tensor' | 'neighbour'): void {
    const { program, demands } = this;
    const { names, seen } = program;
    const touches = (at: Node): void => {
      if (held === 'neighbour' && !seen.hasRun(at.span) && seen.accessesAt(at).length === 0)
        this.lose(at, 'uses the same memory under another layout, and this run does not reach it');
    };
    const carriers = carriersOf(program, node);
    if (carriers) {
      // `Tensor<Engine, Layout>` gives the layout a name of its own.
      const params = parent.kind === 'call' && held === 'tensor' ? names.parametersFor(parent, node) : [];
      this.add(
        params.flatMap((param) =>
          deducedBy(program, param)
            .slice(1)
            .flatMap(({ uses }) => uses),
        ),
        'layout',
      );
      return this.add(carriers, held);
    }
    if ((parent.kind === 'call' && parent.callee === node) || (parent.kind === 'index' && parent.object === node)) {
      if (this.isPadded && held === 'tensor') requireInShape(program, this.roots, parent);
      if (parent.kind === 'call' && hasUnderscore(program, parent)) return this.add([parent], held);
      touches(parent);
      return this.elementIn(parent);
    }
    const call = this.callOf(node, parent);
    const name = call ? calleeName(call) : 'name' in parent ? (parent.name ?? '') : '';
    if (IGNORES_STRIDES.test(name) || /^(value|element)_type$/.test(name) || parent.kind === 'sizeof') return;
    if (parent.kind === 'assign' && !parent.op) {
      this.assignments.push([parent, held]);
      return this.add([parent], held);
    }
    if (!call)
      return parent.kind === 'conditional'
        ? this.add([parent], held)
        : this.lose(parent, 'uses the tensor in a way that cannot be followed');
    if (name === 'data') return this.add([call], 'memory');
    if (name === 'layout') return held === 'tensor' ? this.add([call], 'layout') : undefined;
    if (name === 'stride' && held === 'tensor') this.lose(call, 'reads the strides of the tensor');
    if (name === 'tma_partition') demands.hardware ??= call;
    if ((MOVES_ELEMENTS.test(name) || name === 'recast') && !this.hasRun(call)) demands.vectorBytes = 16;
    if (MOVES_ELEMENTS.test(name)) return touches(call);
    if (MAKES_REGISTERS.test(name)) return;
    if (!cuteFunctions.has(name) && !cuteFunctions.has(`.${name}`))
      this.lose(call, `hands this memory to \`${name}\`, which may not follow a new layout`);
    this.add([call], held);
  }

  private hasRun(node: Node): boolean {
    const statement = this.program.source
      .ancestorsOf(node)
      .find(({ kind }) => kind === 'expression' || kind === 'variable');
    return this.program.seen.hasRun((statement ?? node).span);
  }

  /** The address of one element may be taken, if nothing is added to it. */
  private elementIn(node: Node): void {
    const bits = Math.min(...[...this.edited].map(({ elementBits }) => elementBits));
    for (const { moves, width, leading, isTensorCopy, node: sink } of sinksOf(
      this.program,
      node,
      { strides: [], width: 1, isInteger: false },
      { bits, type: '' },
    )) {
      if (moves.length > 0 || leading || isTensorCopy)
        this.lose(moves.at(0)?.node ?? sink, 'goes on from the address of one element to others, without the layout');
      if (width !== 1) this.demands.vectorBytes = Math.max(this.demands.vectorBytes, (width * bits) / 8 || 16);
    }
  }

  private memoryIn(node: Node, parent: Node, held: 'memory' | 'overlaid'): void {
    const { program } = this;
    const { names } = program;
    if (
      parent.kind === 'sizeof' ||
      parent.kind === 'decltype' ||
      (parent.kind === 'variable' && pointsPast(program, names.at(parent), [...this.edited]))
    )
      return;
    const carriers = carriersOf(program, node);
    if (carriers) {
      requireCallMade(program, node, 'this memory');
      return this.add(
        carriers.filter((next) => !names.meaningsOf(next).some(({ role }) => role === 'template parameter')),
        held,
      );
    }
    const call = this.callOf(node, parent);
    if (call && KEEPS_ADDRESS.test(calleeName(call))) return this.add([call], held);
    if (call && calleeName(call) === 'make_tensor') return this.viewedBy(call);
    if (parent.kind === 'member' && !call) {
      const isOverlaid = held === 'overlaid' || names.meaningsOf(parent).some(({ scope }) => isInUnion(program, scope));
      if (this.fields.has(parent.name) || names.meaningsOf(parent).length === 0) return this.add([parent], held);
      return isOverlaid ? this.add([parent], 'overlaid') : undefined;
    }
    const above = program.source.parentOf(parent);
    const isStruct =
      node.kind === 'cast' && [...names.mentionedBy(node.type)].some((name) => names.structsNamed(name).length > 0);
    const isAddressed = above?.kind === 'unary' && above.op === '&';
    if (
      parent.kind === 'cast' ||
      (parent.kind === 'binary' && parent.op === '+') ||
      (parent.kind === 'unary' && (parent.op === '&' || isStruct))
    )
      return this.add([parent], held);
    if (isAddressed && parent.kind === 'index') return this.add([above], held);
    if (!isElsewhere(program, parent, [...this.edited]))
      this.lose(
        parent,
        call
          ? `hands this memory to \`${calleeName(call)}\` without the layout`
          : 'uses this memory without the layout',
      );
  }

  private viewedBy(call: NodeOf<'call'>): void {
    const roots = this.roots.at(call.span);
    if (roots.length === 0) this.lose(call, 'makes another tensor over this memory, and this run does not reach it');
    this.made.add(call);
    const isNeighbour = (root: Root): boolean =>
      !this.edited.has(root) && [...this.edited].some((own) => overlap(own, root));
    if (
      roots.some(isNeighbour) &&
      ![...this.program.names.ingredientsOf(call)].some((node) => this.reached.get('layout')?.has(node))
    )
      this.add([call], 'neighbour');
  }
}

/** Refuses unless a change of these layouts, which the roots have, changes nothing but where their elements lie. */
export function demandsOf(
  program: Program,
  roots: Roots,
  edited: readonly Root[],
  layouts: readonly Node[],
  isPadded = false,
): Demands {
  const flow = new TensorFlow(program, roots, isPadded);
  flow.add(layouts, 'layout');
  for (const root of edited) flow.edit(root);
  flow.run();
  return flow.demands;
}
