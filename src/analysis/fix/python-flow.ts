import type { Expr, Of } from '../../languages/python/syntax/ast.ts';
import { type PythonNode, type PythonSource, argumentOf, pythonCallee } from './python-source.ts';
import { type Program, refuse } from './subject.ts';
import type { Demands } from './tensor-flow.ts';
import { type Root, type Roots, overlap } from './tensor-roots.ts';

/** As for C++. `element` is what a subscript of a tensor gives, which may also be a slice. */
type Held = 'layout' | 'tensor' | 'element' | 'neighbour' | 'memory' | 'extent';

const IGNORES_STRIDES =
  /^(size|shape|rank|depth|cosize|size_in_bytes|print\w*|pretty_str|is_\w+|isinstance|element_type|memspace|const_expr)$/;
const MEASURES = /^(cosize|size_in_bytes)$/;
const KEEPS_LAYOUT =
  /^(tile_to_shape|composition|make_composed_layout|coalesce|flatten|group_modes|select|slice_|inner|outer|\w+_(divide|product))$/;
const MAKES_TENSOR = /^(make_tensor|allocate_tensor|get_tensor)$/;
const MOVES_ELEMENTS = /^(\w*copy\w*|gemm|load|store|fill)$/;
const MAKES_REGISTERS = /fragment|_like$|^make_rmem_tensor/;
const KEEPS_ADDRESS = /^(recast_ptr|align|data_ptr)$/;

/** Follows an edited layout, its tensors and their memory by their names, and refuses a use that would change. */
class PythonFlow {
  readonly demands: Pick<Demands, 'vectorBytes'> & { isForHardware: boolean } = {
    vectorBytes: 0,
    isForHardware: false,
  };
  private readonly reached = new Map<PythonNode, Set<string>>();
  /** `at` is the place of the value inside the tuple that the node gives. */
  private readonly pending: [node: PythonNode, held: Held, at: readonly number[]][] = [];
  private readonly edited = new Set<Root>();

  constructor(
    private readonly program: Program,
    private readonly python: PythonSource,
    private readonly roots: Roots,
    private readonly isPadded: boolean,
  ) {}

  add(nodes: readonly PythonNode[], held: Held, at: readonly number[] = []): void {
    for (const node of at.length > 4 ? [] : nodes) {
      const known = this.reached.get(node) ?? new Set();
      if (!known.has(held + at.join())) this.pending.push([node, held, at]);
      this.reached.set(node, known.add(held + at.join()));
    }
  }

  private lose({ span }: PythonNode, what: string): never {
    refuse(`${this.program.source.placeOf(span)} ${what}`);
  }

  edit(root: Root): void {
    const { python } = this;
    const call = python.callAt(root.origin.span);
    if (!call || this.edited.has(root)) return;
    this.edited.add(root);
    this.add([call], 'tensor');
    const given =
      pythonCallee(call) === 'make_tensor'
        ? argumentOf(call, 0, 'iterator')
        : pythonCallee(call) === 'get_tensor' && call.callee;
    if (given) this.addSourcesOf(given, 0);
  }

  /** The other uses of the variables and the fields that a tensor's address is made of. */
  private addSourcesOf(node: Expr, depth: number): void {
    const { python } = this;
    if (node.kind === 'binary') this.addSourcesOf(node.left, depth);
    else if (node.kind === 'call' && KEEPS_ADDRESS.test(pythonCallee(node)))
      this.addSourcesOf(node.args.at(0)?.kind === 'constant' ? node.callee : (node.args.at(0) ?? node.callee), depth);
    else if (node.kind === 'attribute' && (KEEPS_ADDRESS.test(node.name) || node.name === 'get_tensor'))
      this.addSourcesOf(node.object, depth);
    else if (node.kind === 'attribute' && node.name !== 'iterator')
      this.add(
        python
          .attributeReads(node.name)
          .filter(
            (read) =>
              python.parentOf(read)?.kind === 'attribute' &&
              python.functionsOf(read).at(-1) === python.functionsOf(node).at(-1),
          ),
        'memory',
      );
    else if (node.kind === 'name') {
      const values =
        python.valuesOf(node) ?? this.lose(node, 'gets its memory from a caller, whose other uses of it are not known');
      this.add(python.readsOf(node.name, python.functionsOf(node).at(-1)), 'memory');
      for (const value of depth < 8 ? values : []) this.addSourcesOf(value, depth + 1);
    }
  }

  run(): void {
    for (const [node, held, at] of this.pending) {
      const parent = this.python.parentOf(node);
      if (!parent || this.carry(node, parent, held, at)) continue;
      if (held === 'extent') {
        this.extentIn(node, parent);
        continue;
      }
      if (at.length > 0) this.lose(parent, 'uses it in a way that cannot be followed');
      const above = parent.kind === 'attribute' ? this.python.parentOf(parent) : parent;
      const call = above?.kind === 'call' && (above === parent || above.callee === parent) ? above : undefined;
      const name = parent.kind === 'attribute' ? parent.name : call && call.callee !== node ? pythonCallee(call) : '';
      if (this.isPadded && held !== 'neighbour' && MEASURES.test(name)) this.add([call ?? parent], 'extent');
      if (IGNORES_STRIDES.test(name) || parent.kind === 'formatted' || parent.kind === 'comparison') continue;
      if (held === 'layout') this.layoutIn(call ?? parent, name);
      else if (held === 'memory') this.memoryIn(call ?? parent, name);
      else this.tensorIn(node, call ?? parent, name, held);
    }
  }

  private assign(target: Expr, held: Held, at: readonly number[]): void {
    const { python } = this;
    if (target.kind === 'name') this.add(python.readsOf(target.name, python.functionsOf(target).at(0)), held, at);
    else if (target.kind === 'attribute') this.add(python.attributeReads(target.name), held, at);
    else if (target.kind === 'tuple' || target.kind === 'list') {
      for (const [i, item] of target.items.entries()) if ((at.at(0) ?? i) === i) this.assign(item, held, at.slice(1));
    } else if (held !== 'element') this.lose(target, 'keeps it where it cannot be followed');
  }

  /** Whether the parent only hands the value on. */
  private carry(node: PythonNode, parent: PythonNode, held: Held, at: readonly number[]): boolean {
    const { python } = this;
    if (parent.kind === 'assign' && parent.value === node)
      for (const target of parent.targets) this.assign(target, held, at);
    else if (parent.kind === 'tuple' || parent.kind === 'list')
      this.add([parent], held, [parent.items.findIndex((item) => item === node), ...at]);
    else if (parent.kind === 'conditional' || parent.kind === 'boolean') this.add([parent], held, at);
    else if (parent.kind === 'subscript' && at.length > 0 && parent.object === node)
      this.add([parent], held, at.slice(1));
    else if (parent.kind === 'return')
      this.add(
        python
          .functionsOf(parent)
          .slice(0, 1)
          .flatMap((fn) => python.callsOf(fn)),
        held,
        at,
      );
    else if (parent.kind === 'call' && parent.callee !== node && python.targetsOf(parent).length > 0) {
      for (const fn of python.targetsOf(parent)) {
        const param =
          python.parameterFor(parent, node, fn.definition) ??
          this.lose(parent, 'passes it in a way that cannot be followed');
        this.add(python.readsOf(param, fn), held, at);
      }
    } else return parent.kind === 'expression' || (held === 'element' && at.length > 0);
    return true;
  }

  private layoutIn(user: PythonNode, name: string): void {
    if (KEEPS_LAYOUT.test(name) || name === 'recast_ptr') return this.add([user], 'layout');
    if (/tma/.test(name)) return void (this.demands.isForHardware = true);
    if (user.kind !== 'call' || !MAKES_TENSOR.test(name)) this.lose(user, 'uses the layout for more than this memory');
    const roots = this.roots.at(user.span);
    if (this.roots.makesOthers(user.span)) this.lose(user, 'also lays out memory with it that is not shared');
    if (roots.length === 0) this.lose(user, 'makes another tensor with the layout, and this run does not reach it');
    for (const root of roots) this.edit(root);
  }

  /** The cosize may size an allocation, or say where the next part of one starts. */
  private extentIn(node: PythonNode, parent: PythonNode): void {
    const name = parent.kind === 'call' ? pythonCallee(parent) : '';
    const isSize =
      (parent.kind === 'subscript' && 'name' in parent.object && parent.object.name === 'MemRange') ||
      (parent.kind === 'call' &&
        parent.keywords.some((keyword) => keyword.name === 'smem' && keyword.value === node)) ||
      /^(allocate(_array)?|alloc_smem|print)$/.test(name);
    const isOffset = parent.kind === 'call' && /^(make_tensor|recast_ptr)$/.test(name) && parent.args[0] === node;
    if (isSize || isOffset || parent.kind === 'formatted' || parent.kind === 'assert') return;
    if (parent.kind !== 'binary' && parent.kind !== 'comparison' && !/^(max|min|sum|round_up)$/.test(name))
      this.lose(parent, 'uses the cosize of the layout, which would change');
    this.add([parent], 'extent');
  }

  /** A coordinate may run past its mode and into the next row, where it would meet the padding. Only a run shows that it does not. */
  private requireInShape(use: Of<'subscript'>): void {
    const { seen } = this.program;
    const parent = this.python.parentOf(use);
    const hasRun =
      seen.accessesAt(use).length > 0 || seen.hasRun((parent?.kind === 'conditional' ? use : (parent ?? use)).span);
    if (!hasRun || this.python.restsOnInput(use.index))
      this.lose(use, 'has coordinates that may run past the end of a row');
  }

  private tensorIn(node: PythonNode, user: PythonNode, name: string, held: Held): void {
    const { seen, source } = this.program;
    const isTouched =
      MOVES_ELEMENTS.test(name) || (user.kind === 'subscript' && !/None|:/.test(source.textOf(user.index.span)));
    if (held === 'neighbour' && isTouched && !seen.hasRun(user.span))
      this.lose(user, 'uses the same memory under another layout, and this run does not reach it');
    if (MOVES_ELEMENTS.test(name) && !seen.hasRun(user.span)) this.demands.vectorBytes = 16;
    if (/tma_partition/.test(name)) this.demands.isForHardware = true;
    if (this.isPadded && held !== 'neighbour' && user.kind === 'subscript' && user.object === node)
      this.requireInShape(user);
    if (name === 'iterator') this.add([user], 'memory');
    else if (name === 'layout') this.add(held === 'neighbour' ? [] : [user], 'layout');
    else if (name === 'stride' && held !== 'neighbour') this.lose(user, 'reads the strides of the tensor');
    else if (user.kind === 'subscript' && user.object === node)
      this.add([user], held === 'neighbour' ? held : 'element');
    else if (user.kind === 'call' && !isTouched && !MAKES_REGISTERS.test(name)) {
      if (user.callee.kind === 'name' && held === 'tensor')
        this.lose(user, `hands this memory to \`${name}\`, which may not follow a new layout`);
      this.add([user], held);
    }
  }

  private memoryIn(user: PythonNode, name: string): void {
    if (KEEPS_ADDRESS.test(name) || (user.kind === 'binary' && user.op === '+')) this.add([user], 'memory');
    else if (user.kind !== 'call' || !MAKES_TENSOR.test(name)) this.lose(user, 'uses this memory without the layout');
    else if (this.roots.at(user.span).length === 0)
      this.lose(user, 'makes another tensor over this memory, and this run does not reach it');
  }
}

/** Refuses unless a change of these layouts, which the roots have, changes nothing but where their elements lie. */
export function pythonDemands(
  program: Program,
  python: PythonSource,
  roots: Roots,
  edited: readonly Root[],
  layouts: readonly Expr[],
  isPadded: boolean,
): PythonFlow['demands'] {
  const flow = new PythonFlow(program, python, roots, isPadded);
  flow.add(layouts, 'layout');
  for (const root of edited) flow.edit(root);
  for (const other of new Set(edited.flatMap((root) => roots.over(root.pointer.buffer)))) {
    const call = python.callAt(other.origin.span);
    if (call && !edited.includes(other) && edited.some((root) => overlap(root, other))) flow.add([call], 'neighbour');
  }
  flow.run();
  return flow.demands;
}
