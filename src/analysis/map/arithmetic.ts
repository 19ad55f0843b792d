import type { Call, Expr, FunctionDecl, Statement, StructDecl, VariableDecl } from '../../languages/cpp/syntax/ast.ts';
import { type Node, childrenOf, isReference, walk } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import type { CallPath, Launch, Trace } from '../../machine/trace.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Graph, Vertex } from './graph.ts';
import { type Place, type Places, storageOf, variable } from './places.ts';
import { declaredIn, variableOf } from './variables.ts';
import type { Step } from './steps.ts';

// A run does not record arithmetic in registers. This reads the functions that it went through, statement by statement,
// and follows the loaded values through their assignments.

/** A variable or an array in registers. */
interface Holder {
  readonly place: Place;
  /** How many loops were around its declaration. */
  readonly depth: number;
  /** Its vertex, once a step has filled it or it has begun to accumulate. */
  own?: Vertex;
  /** What its value was computed from, and no arc says yet. */
  origins: readonly Vertex[];
}

/** One call. */
interface Frame {
  readonly path: CallPath;
  readonly decl: FunctionDecl;
  readonly caller?: Frame;
  readonly holders: Map<string, Holder>;
  readonly returned: Vertex[];
}

/** The call of the function in which a lambda is written. */
function frameAround({ decl, caller }: Frame): Frame | undefined {
  while (caller && (caller.decl === decl || !encloses(caller.decl.span, decl.span))) caller = caller.caller;
  return caller;
}

function rootOf(expr: Expr | undefined): string | undefined {
  if (expr?.kind === 'index' || expr?.kind === 'member') return rootOf(expr.object);
  if (expr?.kind === 'unary' || expr?.kind === 'cast') return rootOf(expr.operand);
  if (expr?.kind === 'binary') return rootOf(expr.left);
  if (expr?.kind === 'call') return rootOf(expr.callee);
  return expr?.kind === 'name' ? expr.name : undefined;
}

function compiledArms({ condition, then, otherwise }: Node & { kind: 'if' | 'conditional' }, { path }: Frame): Node[] {
  const holds = path.conditions?.get(condition.span);
  return [...(holds === false ? [] : [then]), ...(holds === true || !otherwise ? [] : [otherwise])];
}

export class Arithmetic {
  private readonly functions: FunctionDecl[] = [];
  /** The launch's calls, each with some place in its function. */
  private readonly paths = new Map<CallPath, Span>();
  /** By `Place.key`. An array is the same under the names that other functions have for it. */
  private readonly arrays = new Map<string, Holder>();
  /** The fields of objects, by name, as their methods use them. */
  private readonly fields = new Map<string, Holder>();
  private readonly structs: StructDecl[] = [];
  private depth = 0;
  private readonly frames = new Map<CallPath, Frame>();
  private readonly unpassed: Set<Step>;

  constructor(
    private readonly graph: Graph,
    private readonly places: Places,
    syntax: readonly object[],
    { bindings }: Trace,
    private readonly launch: Launch,
  ) {
    walk(syntax, (node) => {
      if (node.kind === 'function' && node.body) this.functions.push(node);
      if (node.kind === 'struct') this.structs.push(node);
    });
    for (const { path, span } of [...bindings, ...graph.steps].filter((site) => site.path.launch === launch)) {
      this.paths.set(path, span);
      for (const call of path.chain()) if (call.from.launch === launch) this.paths.set(call.from, call.span);
    }
    this.unpassed = new Set(graph.steps);
  }

  follow(): void {
    for (const path of this.paths.keys()) if (path.call?.from.launch !== this.launch) this.enter(path, [], undefined);
  }

  private callsFrom(caller: CallPath): CallPath[] {
    return [...this.paths.keys()].filter(({ call }) => call?.from === caller);
  }

  /** Gives the origins of what the function returns, or nothing if its text is not the user's. */
  private enter(path: CallPath, args: readonly Expr[], caller: Frame | undefined): readonly Vertex[] | undefined {
    // The calls in the body of a macro all have one place.
    if (this.frames.has(path)) return this.frames.get(path)?.returned;
    const place = this.paths.get(path);
    const decl = this.functions
      .filter(({ span }) => place && encloses(span, place))
      .reduce<FunctionDecl | undefined>(
        (inner, each) => (inner && !encloses(inner.span, each.span) ? inner : each),
        undefined,
      );
    if (!decl?.body) {
      // A library's function may call a lambda of the user's, as a loop would.
      this.inLoop(() => this.callsFrom(path).forEach((inner) => this.enter(inner, [], caller)));
      return undefined;
    }
    const frame: Frame = { path, decl, caller, holders: new Map(), returned: [] };
    this.frames.set(path, frame);
    decl.params.forEach(({ name, type, span }, i) => {
      if (name === undefined || !caller || i >= args.length) return;
      const aliased = isReference(type) ? this.holderOf(rootOf(args[i]), args[i].span, caller) : undefined;
      this.declare(name, span, frame, aliased, () => this.visit(args[i], caller));
    });
    this.visit(decl.body, frame);
    return frame.returned;
  }

  private holderOf(name: string | undefined, span: Span, frame: Frame | undefined): Holder | undefined {
    if (name === undefined || !frame) return undefined;
    const { path, holders } = frame;
    if (holders.has(name)) return holders.get(name);
    const record = declaredIn(path, name, span);
    if (!record) return this.holderOf(name, span, frameAround(frame)) ?? this.fieldOf(name, frame);
    const place = variableOf(record, this.places);
    // A store through one of the kernel's parameters goes to memory.
    if (!place || (record.role === 'parameter' && !frame.caller)) return undefined;
    const table = storageOf(record.samples[0].value) ? this.arrays : undefined;
    const holder = table?.get(place.key) ?? { place, depth: this.depth, origins: [] };
    table?.set(place.key, holder);
    holders.set(name, holder);
    return holder;
  }

  private fieldOf(name: string, { decl }: Frame): Holder | undefined {
    const declares = (member: Statement): boolean =>
      member.kind === 'group' ? member.body.some(declares) : member.kind === 'variable' && member.name === name;
    if (!this.structs.some(({ members = [] }) => members.includes(decl) && members.some(declares))) return undefined;
    if (!this.fields.has(name)) this.fields.set(name, { place: variable(name), depth: 0, origins: [] });
    return this.fields.get(name);
  }

  private inLoop(body: () => void): readonly Vertex[] {
    this.depth++;
    body();
    this.depth--;
    return [];
  }

  private declare(
    name: string,
    span: Span,
    frame: Frame,
    aliased: Holder | undefined,
    value: () => readonly Vertex[],
  ): void {
    const origins = aliased ? [] : value();
    frame.holders.delete(name);
    if (aliased) return void frame.holders.set(name, aliased);
    const holder = this.holderOf(name, span, frame);
    const made = declaredIn(frame.path, name, span)?.samples[0].value;
    // A tensor that is made like another takes only its shape.
    if (!holder || made instanceof Tensor) return;
    // A pointer into an array changes nothing in it.
    this.assign(
      holder,
      origins.filter((from) => from !== holder.own),
      true,
    );
  }

  /** Registers that are given what was made from them, and keep nothing of their own, hold something else. */
  private isReused({ own, origins }: Holder): boolean {
    return own !== undefined && !origins.includes(own) && origins.some((from) => this.graph.mustPrecede(own, from));
  }

  /** A step takes the holder's value, and has this vertex for it. */
  private use(holder: Holder, vertex: Vertex, step: Step): void {
    // One of several variables that an instruction filled together has a vertex of its own.
    if (holder.own && holder.own.place?.key !== vertex.place?.key) holder.origins = this.read(holder);
    holder.own = vertex;
    if (!step.mma && this.isReused(holder)) holder.own = this.graph.split(vertex, step.time);
    this.read(holder);
  }

  private read(holder: Holder | undefined): readonly Vertex[] {
    if (!holder?.own || this.isReused(holder)) return holder?.origins ?? [];
    for (const from of holder.origins) this.graph.infer(from, holder.own);
    holder.origins = [];
    return [holder.own];
  }

  private assign(holder: Holder, origins: readonly Vertex[], keeps: boolean): void {
    holder.origins = [...new Set([...(keeps ? holder.origins : []), ...origins])];
  }

  private call(node: Call, frame: Frame): readonly Vertex[] {
    const entered = this.callsFrom(frame.path)
      .filter(({ call }) => call && encloses(node.span, call.span) && encloses(call.span, node.span))
      .map((path) => this.enter(path, node.args, frame));
    return entered.some(Boolean)
      ? entered.flatMap((origins) => origins ?? [])
      : [node.callee, ...node.args].flatMap((each) => this.visit(each, frame));
  }

  private variable({ name, nameSpan, type, init }: VariableDecl, frame: Frame): void {
    const [first] = init?.args ?? [];
    const aliased = isReference(type) ? this.holderOf(rootOf(first), nameSpan, frame) : undefined;
    this.declare(name, nameSpan, frame, aliased, () => init?.args.flatMap((each) => this.visit(each, frame)) ?? []);
  }

  private assignment({ target, value, op, span }: Node & { kind: 'assign' }, frame: Frame): readonly Vertex[] {
    const name = rootOf(target);
    const holder = this.holderOf(name, span, frame);
    const origins = this.visit(value, frame);
    if (!holder) return origins;
    const before = holder.own ? [holder.own] : holder.origins;
    let isNamedAgain = false;
    walk(value, (node) => void (isNamedAgain ||= node.kind === 'name' && node.name === name));
    const accumulates =
      (op === '+' || op === '-' || (!op && isNamedAgain)) && origins.some((each) => !before.includes(each));
    // A variable that is new in each round only holds a term.
    if (accumulates && (holder.depth < this.depth || holder.place.bits > 0))
      holder.own ??= this.graph.accumulator(holder.place, origins);
    this.assign(
      holder,
      op && holder.own ? [holder.own, ...origins] : origins,
      op !== undefined || target.kind !== 'name',
    );
    return origins;
  }

  /** Gives the origins of an expression's value. */
  private visit(node: Node, frame: Frame): readonly Vertex[] {
    const all = (nodes: readonly Node[]): Vertex[] => nodes.flatMap((each) => this.visit(each, frame));
    switch (node.kind) {
      case 'name':
        return this.read(this.holderOf(node.name, node.span, frame));
      // A subscript or a condition only chooses a value.
      case 'index':
      case 'member':
        return this.visit(node.object, frame);
      case 'conditional':
        return all(compiledArms(node, frame));
      case 'if':
        return all([...(node.init ? [node.init] : []), node.condition, ...compiledArms(node, frame)]);
      case 'call':
        return this.call(node, frame);
      case 'assign':
        return this.assignment(node, frame);
      case 'loop':
      case 'rangeLoop':
        return this.inLoop(() => all(childrenOf(node)));
      case 'lambda':
      case 'struct':
      case 'alias':
      case 'sizeof':
      case 'decltype':
        return [];
      case 'variable':
        this.variable(node, frame);
        return this.pass(node.span, frame, []);
      case 'return':
        frame.returned.push(...all(childrenOf(node)));
        return this.pass(node.span, frame, []);
      case 'expression':
        return this.pass(node.span, frame, this.visit(node.value, frame));
      case 'asm': {
        const origins = all(node.inputs.map(({ value }) => value));
        const isRecorded = [...this.unpassed].some((step) => this.isAt(step, node.span, frame));
        for (const { value } of isRecorded ? [] : node.outputs) {
          const holder = this.holderOf(rootOf(value), node.span, frame);
          if (holder) this.assign(holder, origins, true);
        }
        return this.pass(node.span, frame, []);
      }
      default:
        return all(childrenOf(node));
    }
  }

  private isAt(step: Step, span: Span, { path }: Frame): boolean {
    const site = step.path === path ? step : step.path.chain().find(({ from }) => from === path);
    return site !== undefined && encloses(span, site.span);
  }

  /** Takes the recorded steps of a statement into account. `stored` has the origins of the statement's value. */
  private pass(span: Span, frame: Frame, stored: readonly Vertex[]): readonly Vertex[] {
    const holdersOf = ({ place }: Vertex): Holder[] => {
      if (place?.space !== 'register') return [];
      const array = this.arrays.get(place.key);
      return array
        ? [array]
        : (place.members ?? [place.name]).flatMap((name) => this.holderOf(name, span, frame) ?? []);
    };
    for (const step of this.unpassed) {
      if (!this.isAt(step, span, frame)) continue;
      this.unpassed.delete(step);
      for (const from of new Set(this.graph.arcsOf(step).map((arc) => arc.from)))
        for (const holder of holdersOf(from)) this.use(holder, from, step);
      for (const { to } of this.graph.arcsOf(step)) for (const holder of holdersOf(to)) holder.own = to;
      if (stored.length > 0 || step.path === frame.path) this.graph.storeFrom(step, stored);
    }
    return [];
  }
}
