import { type Span, encloses } from '../../machine/span.ts';
import type { Call, Expr, FunctionDecl, Launch, Statement, TranslationUnit } from '../../languages/cpp/syntax/ast.ts';
import { type Node, bareType, mentionedNames, perNode, plainName, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Surrounding } from '../../machine/surroundings.ts';
import { topLevel } from './entry.ts';

// Which parameters of the first function a launch's block and arguments are made from, going by the text of the
// functions that lead to it. The conditions that only decide whether it happens do not count.

export interface Sources {
  /** Absent if the text does not tell. */
  readonly names?: ReadonlySet<string>;
  /** Whether a branch on one of them picks between values. */
  readonly isChosen: boolean;
  /** Those that a function reads on the way. */
  readonly surroundings: readonly Surrounding[];
  /** The globals and fields that it comes from, which any code may have set. */
  readonly variables?: readonly string[];
}

const READERS: readonly (readonly [RegExp, Surrounding])[] = [
  [/^(secure_)?getenv$/, 'environment'],
  [/^(rand(_r|om|om_device)?|[dl]rand48|uniform_int_distribution)$/, 'chance'],
  [
    /^(cu(da)?(DeviceGetAttribute|GetDeviceCount|Occupancy\w+)|\w*[gG]et(Current)?DeviceProperties|query_device_\w+)$/,
    'gpu',
  ],
];

/** The members of `cudaDeviceProp` that are the same on every GPU. */
const INVARIANT = /^(warpSize|maxThreadsPerBlock|maxThreadsDim|maxGridSize|sharedMemPerBlock|regsPerBlock)$/;

const surroundingsAmong = (names: readonly string[]): Surrounding[] =>
  READERS.flatMap(([pattern, read]) => (names.some((name) => pattern.test(name)) ? read : []));

/** A type such as `std::random_device`. */
const isSource = (type: Expr): boolean => type.kind === 'name' && surroundingsAmong([type.name]).length > 0;

interface Arm {
  readonly branch: object;
  readonly index: number;
  readonly condition: Expr | undefined;
}

interface Place {
  readonly arms: readonly Arm[];
  readonly order: number;
}

interface Write extends Place {
  /** Absent for a lambda's parameter. */
  readonly from: readonly (Expr | undefined)[] | undefined;
  /** Whether nothing is left of the old value. */
  readonly isWhole: boolean;
}

interface Body {
  readonly decl: FunctionDecl;
  readonly writes: ReadonlyMap<string, readonly Write[]>;
  readonly calls: ReadonlyMap<Span, Place & { readonly node: Call | Launch }>;
  /** Each `break`, `continue` and `return`. */
  readonly exits: readonly Place[];
}

function rootOf(expr: Expr): string | undefined {
  if (expr.kind === 'member' || expr.kind === 'index') return rootOf(expr.object);
  return expr.kind === 'unary' || expr.kind === 'cast' ? rootOf(expr.operand) : plainName(expr);
}

const calleeName = ({ callee }: Call | Launch): string | undefined =>
  callee.kind === 'name' || callee.kind === 'member' ? callee.name : undefined;

/** The block in the braces of a `ClusterLaunchParams`. */
function blockOfParams(type: Expr, init: Expr | undefined): Expr | undefined {
  const bare = bareType(init?.kind === 'braces' && init.type ? init.type : type);
  const isParams = bare.kind === 'name' && bare.name === 'ClusterLaunchParams';
  return isParams && init?.kind === 'braces' ? init.items.at(1) : undefined;
}

const membersOf = (body: readonly Statement[]): Statement[] =>
  topLevel(body).flatMap(({ statement }) =>
    statement.kind === 'struct' ? membersOf(statement.members ?? []) : [statement],
  );

const isPrint = (node: Node): boolean =>
  node.kind === 'call'
    ? /printf$/.test(calleeName(node) ?? '')
    : node.kind === 'binary' && node.op === '<<' && isStream(node);

const isStream = (expr: Expr): boolean =>
  expr.kind === 'binary' ? isStream(expr.left) : expr.kind === 'name' && /^c(out|err)$/.test(expr.name);

/** Whether code fills in a `cudaDeviceProp` of its own, and only prints it. */
function onlyPrintsProperties(decl: Statement): boolean {
  const [own, used] = [new Set<string>(), new Set<string | undefined>()];
  const filled: (string | undefined)[] = [];
  walk(decl, (node) => {
    if (node.kind === 'variable') own.add(node.name);
    if (node.kind === 'name') used.add(node.name);
    const isQuery = node.kind === 'call' && calleeName(node) === 'cudaGetDeviceProperties' && node.args.length > 0;
    if (isQuery) filled.push(rootOf(node.args[0]));
    return !isQuery && !isPrint(node);
  });
  return filled.every((name) => own.has(name ?? '') && !used.has(name));
}

/** The names that a declaration uses and does not declare, with those of the methods that it calls. */
const freeNames = perNode((decl: Statement): readonly string[] => {
  const names = new Set(mentionedNames(decl));
  walk(decl, (node) => {
    if (node.kind === 'variable') names.delete(node.name);
    if (node.kind === 'function') for (const { name = '' } of node.params) names.delete(name);
    if (node.kind === 'call' && node.callee.kind === 'member') names.add(node.callee.name);
  });
  if (names.has('cudaGetDeviceProperties') && onlyPrintsProperties(decl)) names.delete('cudaGetDeviceProperties');
  return [...names];
});

interface Reads {
  readonly surroundings: readonly Surrounding[];
  readonly variables: readonly string[];
}

class Declarations {
  /** Globals and fields, which any code may have set. */
  readonly variables = new Set<string>();
  private readonly functions: FunctionDecl[] = [];
  /** The functions and the variables of each name. */
  private readonly named = new Map<string, Statement[]>();
  private readonly effects = new Map<string, Reads>();
  /** For each name of a function, the positions of the parameters through which it may write. */
  private readonly outputs = new Map<string | undefined, Set<number>>();
  private readonly bodyOf = perNode((decl: FunctionDecl) => this.read(decl));

  constructor(body: readonly Statement[]) {
    for (const each of membersOf(body)) {
      if (each.kind === 'variable' && !each.specifiers.includes('constexpr') && each.type.kind !== 'const')
        this.variables.add(each.name);
      if (each.kind === 'variable' || each.kind === 'function')
        this.named.set(each.name, [...(this.named.get(each.name) ?? []), each]);
      if (each.kind !== 'function') continue;
      this.functions.push(each);
      for (const [i, { type }] of each.params.entries())
        if ((type.kind === 'reference' || type.kind === 'pointer') && type.of.kind !== 'const')
          this.outputs.set(each.name, (this.outputs.get(each.name) ?? new Set<number>()).add(i));
    }
  }

  /** What a function or a constant of this name may read besides its arguments. */
  readBy(name: string): Reads {
    const known = this.effects.get(name);
    if (known) return known;
    const names = new Set([name]);
    for (const each of names)
      for (const decl of this.named.get(each) ?? []) for (const next of freeNames(decl)) names.add(next);
    const all = [...names];
    const read = { surroundings: surroundingsAmong(all), variables: all.filter((each) => this.variables.has(each)) };
    this.effects.set(name, read);
    return read;
  }

  get bodies(): Body[] {
    return this.functions.map(this.bodyOf);
  }

  bodyAround(site: Span): Body | undefined {
    return this.functions
      .filter(({ span }) => encloses(span, site))
      .map(this.bodyOf)
      .find(({ calls }) => calls.has(site));
  }

  private written(call: Call): Expr[] {
    const name = calleeName(call);
    const isOutput = (arg: Expr, i: number): boolean =>
      (arg.kind === 'unary' && arg.op === '&') ||
      !!this.outputs.get(name)?.has(i) ||
      (i === 0 && /[mM]em(cpy|set)/.test(name ?? ''));
    return [...call.args.filter(isOutput), ...(call.callee.kind === 'member' ? [call.callee.object] : [])];
  }

  /** A stream, or a method of a class that the text lacks, may fill in any variable of a statement that is made for its effect. */
  private readInto(value: Expr): readonly Expr[] {
    if (value.kind === 'binary' && value.op === '>>') return [value.right, ...this.readInto(value.left)];
    const isForeign = value.kind === 'call' && value.callee.kind === 'member' && !this.named.has(value.callee.name);
    return isForeign ? value.args : [];
  }

  private read(decl: FunctionDecl): Body {
    const writes = new Map<string, Write[]>();
    const calls = new Map<Span, Place & { node: Call | Launch }>();
    const exits: Place[] = [];
    let order = 0;
    const visit = (code: unknown, arms: readonly Arm[]): void => {
      const write = (name: string | undefined, from: Write['from'], isWhole: boolean): void =>
        void (name && writes.set(name, [...(writes.get(name) ?? []), { arms, order: order++, from, isWhole }]));
      const branch = (node: object, first: unknown, condition: Expr | undefined, codes: readonly unknown[]): false => {
        visit([first, condition], arms);
        codes.forEach((arm, index) => visit(arm, [...arms, { branch: node, index, condition }]));
        return false;
      };
      walk(code, (node) => {
        if (node.kind === 'if') return branch(node, node.init, node.condition, [node.then, node.otherwise]);
        if (node.kind === 'switch') return branch(node, undefined, node.subject, node.sections);
        if (node.kind === 'loop') return branch(node, node.init, node.condition, [[node.step, node.body]]);
        if (node.kind === 'rangeLoop') {
          const { variable, range, body } = node;
          for (const { name } of variable.kind === 'bindings' ? variable.names : [variable]) write(name, [range], true);
          return branch(node, undefined, range, [body]);
        }
        if (node.kind === 'variable') {
          write(node.name, [...(node.init?.args ?? []), ...(isSource(node.type) ? [node.type] : [])], true);
          const block = blockOfParams(node.type, node.init?.args[0]);
          if (block) write(`${node.name}.blockDim`, [block], true);
        }
        if (node.kind === 'bindings') for (const { name } of node.names) write(name, [node.init], true);
        if (node.kind === 'assign') write(rootOf(node.target), [node.value], !node.op && node.target.kind === 'name');
        if (node.kind === 'assign' && node.target.kind === 'member' && /^block(Dim|_dims)$/.test(node.target.name))
          write(`${rootOf(node.target)}.blockDim`, [node.value], !node.op);
        if (node.kind === 'assign' && node.target.kind === 'member') write(`.${node.target.name}`, [node.value], false);
        if (node.kind === 'expression')
          for (const target of this.readInto(node.value)) write(plainName(target), [node.value], false);
        if (node.kind === 'break' || node.kind === 'continue' || node.kind === 'return') exits.push({ arms, order });
        if (node.kind === 'increment') write(rootOf(node.operand), [], false);
        if (node.kind === 'lambda') for (const { name } of node.fn.params) write(name, undefined, false);
        if (node.kind === 'call' || node.kind === 'launch') calls.set(node.span, { node, arms, order: order++ });
        if (node.kind === 'call') for (const target of this.written(node)) write(rootOf(target), [node], false);
        return true;
      });
    };
    for (const { target, init } of decl.memberInits ?? [])
      writes.set(`.${target.name}`, [{ arms: [], order: order++, from: init.args, isWhole: false }]);
    visit(decl.body, []);
    return { decl, writes, calls, exits };
  }
}

const declarationsOf = perNode(({ body }: TranslationUnit) => new Declarations(body));

const isSameArm = (a: Arm, b: Arm): boolean => a.branch === b.branch && a.index === b.index;
const isLoop = ({ branch }: Arm): boolean => 'body' in branch;

/** The writes that may be in force at a place, and whether the value from before the function began may be too. */
function writesAt(all: readonly Write[], at: Place): { writes: Write[]; isWhole: boolean } {
  const isAround = (arm: Arm): boolean => at.arms.some((own) => isSameArm(own, arm));
  const isApart = (arm: Arm): boolean => !isAround(arm) && at.arms.some(({ branch }) => branch === arm.branch);
  const possible = all.filter(
    ({ arms, order }) => arms.some((arm) => isLoop(arm) && isAround(arm)) || (order < at.order && !arms.some(isApart)),
  );
  const last = possible.findLastIndex(
    ({ arms, order, isWhole }) => isWhole && order < at.order && arms.every(isAround),
  );
  return { writes: possible.slice(Math.max(0, last)), isWhole: last >= 0 };
}

/** Follows values back through the calls of one launch. */
class Tracer {
  readonly names = new Set<string>();
  isLost = false;
  isChosen = false;
  /** The globals and fields that were come upon. */
  readonly variables = new Set<string>();
  readonly surroundings = new Set<Surrounding>();
  /** Counts the times that an input was come upon. */
  private finds = 0;
  private readonly followed = new Map<object, boolean>();

  constructor(
    private readonly declarations: Declarations,
    private readonly sites: readonly Span[],
  ) {}

  /** `depth` is the index of a site in that body. */
  follow(code: unknown, body: Body, at: Place, depth: number): void {
    walk(code, (node) => {
      if (node.kind === 'this') this.lose();
      if (node.kind === 'member' && node.object.kind === 'this') this.read(node.name);
      if (node.kind === 'conditional') this.choose(() => this.follow(node.condition, body, at, depth));
      if (node.kind === 'name' && !node.scope) this.name(node.name, body, at, depth);
      else if (node.kind === 'name' && isSource(node)) this.read(node.name);
      if (node.kind === 'call') this.read(calleeName(node) ?? '');
      if (node.kind === 'member' && INVARIANT.test(node.name)) return false;
      return node.kind !== 'decltype' && node.kind !== 'sizeof';
    });
  }

  /** In a loop, the conditions that a launch depends on decide which values it is given. */
  followRounds(depth: number): void {
    const body = this.declarations.bodyAround(this.sites[depth]);
    const call = body?.calls.get(this.sites[depth]);
    const loop = call?.arms.find(isLoop);
    if (!body || !call || !loop) return;
    for (const place of [call, ...body.exits]) {
      const first = place.arms.findIndex((arm) => isSameArm(arm, loop));
      for (const arm of first < 0 ? [] : place.arms.slice(first))
        if (!isLoop(arm)) this.follow(arm.condition, body, place, depth);
    }
  }

  /** Follows all that any function writes to a global or a field. */
  followWrites(variable: string): void {
    for (const body of this.declarations.bodies) {
      const names = freeNames(body.decl).includes(variable) ? [variable, `.${variable}`] : [`.${variable}`];
      for (const write of names.flatMap((name) => body.writes.get(name) ?? []))
        this.follow([write.from, write.arms.map(({ condition }) => condition)], body, write, 0);
    }
  }

  private lose(): void {
    this.isLost = true;
    this.finds++;
  }

  private read(name: string): void {
    const { surroundings, variables } = this.declarations.readBy(name);
    for (const each of surroundings) this.surroundings.add(each);
    for (const each of variables) this.variables.add(each);
    if (variables.length > 0) this.lose();
  }

  private choose(followCondition: () => void): void {
    const { finds } = this;
    followCondition();
    this.isChosen ||= this.finds > finds;
  }

  private once(key: object, follow: () => void): void {
    const { finds, followed } = this;
    if (followed.has(key)) this.finds += Number(followed.get(key));
    else {
      followed.set(key, false);
      follow();
      followed.set(key, this.finds > finds);
    }
  }

  private name(name: string, body: Body, at: Place, depth: number): void {
    const { writes, isWhole } = writesAt(body.writes.get(name) ?? [], at);
    for (const write of writes) {
      this.once(write, () => (write.from ? this.follow(write.from, body, write, depth) : this.lose()));
      for (const arm of write.arms) {
        const follow = (): void => this.once(arm, () => this.follow(arm.condition, body, write, depth));
        if (!at.arms.some((own) => isSameArm(own, arm))) this.choose(follow);
        // How far a counter gets is up to its loop's condition.
        else if (isLoop(arm) && !write.isWhole) follow();
      }
    }
    if (isWhole) return;
    const position = body.decl.params.findIndex((param) => param.name === name);
    if (position >= 0) this.once(body.decl.params[position], () => this.argument(body.decl, position, depth));
    else this.read(name);
  }

  private argument({ name, params, span }: FunctionDecl, position: number, depth: number): void {
    const { sites, declarations } = this;
    // Off the way to a launch, any call may have passed it.
    for (const body of sites.length === 0 ? declarations.bodies : [])
      for (const call of body.calls.values())
        if (calleeName(call.node) === name) this.follow(call.node.args.at(position), body, call, 0);
    for (let outer = depth - 1; outer >= 0; outer--) {
      const body = declarations.bodyAround(sites[outer]);
      const call = body?.calls.get(sites[outer]);
      if (!body || !call || calleeName(call.node) !== name) continue;
      const { args } = call.node;
      const isSpread = params[position].pack || args.some(({ kind }) => kind === 'expand');
      return this.follow(isSpread ? args : args.at(position), body, call, outer);
    }
    const first = sites.find(({ line }) => line > 0);
    if (!first || !encloses(span, first) || bareType(params[position].type).kind === 'auto') return this.lose();
    this.names.add(params[position].name ?? '');
    this.finds++;
  }
}

/** The host may also hand numbers to a kernel through its symbols. */
const setsSymbols = perNode(({ sources }: TranslationUnit): boolean =>
  [...sources.values()].some((text) => /ToSymbol|__managed__|GetSymbolAddress/.test(text)),
);

/** The grid, the block and then the arguments. */
function partsOf(node: Call | Launch): readonly Expr[] | undefined {
  if (node.kind === 'launch') return [...node.config.slice(0, 2), ...node.args];
  const config = /^(cudaLaunchKernelEx|launch_kernel_on_cluster)$/.test(calleeName(node) ?? '') && node.args[0];
  if (config)
    return [config, { kind: 'name', name: `${rootOf(config)}.blockDim`, span: node.span }, ...node.args.slice(2)];
  return /^cudaLaunch(Cooperative)?Kernel$/.test(calleeName(node) ?? '') ? node.args.slice(1, 4) : undefined;
}

/** `sites` are the calls that lead to a launch, and last the launch itself. The grid counts among its arguments. */
export function sourcesOf(unit: TranslationUnit, all: readonly Span[], part: 'block' | 'arguments'): Sources {
  const declarations = declarationsOf(unit);
  // A built-in header's launch has no line, and there the call of that header stands for it.
  const sites = all.slice(0, Math.max(1, all.findLastIndex(({ line }) => line > 0) + 1));
  const site = sites[sites.length - 1];
  const body = declarations.bodyAround(site);
  const launch = body?.calls.get(site);
  const parts = launch && partsOf(launch.node);
  const block = plainName(parts?.[1]);
  if (!body || !launch || !parts || (block?.includes('.') && !body.writes.has(block)))
    return { isChosen: false, surroundings: [] };
  if (part === 'arguments' && setsSymbols(unit)) return { isChosen: false, surroundings: [] };
  const tracer = new Tracer(declarations, sites);
  tracer.follow(part === 'block' ? parts[1] : parts.toSpliced(1, 1), body, launch, sites.length - 1);
  if (part === 'arguments') for (const depth of sites.keys()) tracer.followRounds(depth);
  const { isLost, names, isChosen, surroundings, variables } = tracer;
  return { names: isLost ? undefined : names, isChosen, surroundings: [...surroundings], variables: [...variables] };
}

/** Whether a random number may be written to one of these globals or fields. With none given, to any. */
export function mayHoldChance(unit: TranslationUnit, variables?: readonly string[]): boolean {
  const declarations = declarationsOf(unit);
  const tracer = new Tracer(declarations, []);
  for (const name of variables ?? declarations.variables) tracer.variables.add(name);
  for (const name of tracer.variables) tracer.followWrites(name);
  return tracer.surroundings.has('chance');
}

/** All that a run from this function may read. */
export const surroundingsOf = (unit: TranslationUnit, { name }: FunctionDecl): readonly Surrounding[] =>
  declarationsOf(unit).readBy(name).surroundings;

/** Whether the text alone gives the block, whatever the inputs are. */
export const hasFixedBlock = (unit: TranslationUnit, sites: readonly Span[]): boolean =>
  sourcesOf(unit, sites, 'block').names?.size === 0;

/** Whether a run from this function may read a global that some other function assigns. */
export function readsSetVariable(unit: TranslationUnit, entry: FunctionDecl, name: string): boolean {
  const declarations = declarationsOf(unit);
  return (
    declarations.readBy(entry.name).variables.includes(name) &&
    declarations.bodies.some(({ decl, writes }) => decl !== entry && writes.has(name) && freeNames(decl).includes(name))
  );
}
