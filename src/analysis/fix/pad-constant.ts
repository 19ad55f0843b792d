import type { Expr, FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { type Span } from '../../machine/span.ts';
import type { Target } from './array-edits.ts';
import { Bounds } from './bounds.ts';
import { launchSizes, requireRoomFor } from './dynamic.ts';
import { replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { hiddenMention, requireAllRead } from './hidden.ts';
import { exactly } from './interval.ts';
import { type Declaration, isKernel } from './names.ts';
import type { Rows } from './pitch.ts';
import { requireUnmeasured } from './room.ts';
import { isTyped, paddedSize, requireAllInstances, unbraced } from './sizes.ts';
import { keyOf } from './source.ts';
import { type Program, refuse } from './subject.ts';

/** The `PAD` of rows of `BK + PAD`: a macro, a constant or a kernel's template parameter. */
export interface PadConstant {
  readonly name: string;
  readonly value: number;
  /** Refuses unless it is used only in these arrays' rows and in the size of their memory. */
  edits(arrays: readonly { readonly target: Target; readonly rows: Rows }[], value: number): Edit[];
}

/** Where a constant gets its number, and where it is read. */
interface Definition {
  readonly numbers: readonly Span[];
  readonly uses: readonly Node[];
}

function macroDefinition({ source }: Program, name: string): Definition {
  const [numbers, uses]: [Span[], Node[]] = [[], []];
  for (const [file, text] of source.texts) {
    const tokens = text.includes(name) ? source.file(file).tokens : [];
    for (const [i, token] of tokens.entries()) {
      if (token.text !== name) continue;
      const isDefined =
        tokens[i - 1]?.text === 'define' && /^\d+$/.test(tokens[i + 1].text) && tokens[i + 2].startsLine;
      if (isDefined) numbers.push(tokens[i + 1]);
      else
        uses.push(
          source.nodesAt(token).at(-1) ?? refuse(`${source.placeOf(token)} may use \`${name}\` for something else`),
        );
    }
  }
  return numbers.length === 1 ? { numbers, uses } : refuse(`\`${name}\` is not defined once, as a number`);
}

function variableDefinition(program: Program, declared: Declaration | undefined): Definition {
  const number = declared?.value && unbraced(declared.value);
  if (declared?.role !== 'variable' || !number || !isTyped(program.source, number))
    refuse('the padding of its rows is computed');
  requireAllRead(program, declared);
  return { numbers: [number.span], uses: declared.uses };
}

/** Instances that have another value keep it. */
function parameterDefinition(program: Program, declared: Declaration, kernel: FunctionDecl, value: number): Definition {
  const { names, source } = program;
  const position = (kernel.template ?? []).findIndex(({ name }) => name === declared.name);
  requireAllRead(program, declared);
  if (hiddenMention(source, kernel.name) || names.functionsNamed(kernel.name).length > 1)
    refuse(`\`${kernel.name}\` has instances that cannot be followed`);
  const given = names.mentionsOf(kernel.name).flatMap(({ args }) => args?.at(position) ?? declared.value ?? []);
  const changed = (given.length > 0 ? given : [declared.value ?? []].flat()).filter(
    (arg) => exactly(new Bounds(program, undefined).of(arg)) === value,
  );
  const definitions = changed.map((arg) =>
    isTyped(source, arg) && source.isAlone(arg)
      ? { numbers: [arg.span], uses: [] }
      : variableDefinition(program, names.of(arg)),
  );
  return {
    numbers: definitions.flatMap(({ numbers }) => numbers),
    uses: [
      ...declared.uses,
      ...definitions.flatMap(({ uses }) => uses).filter((use) => !changed.includes(use as Expr)),
    ],
  };
}

/** A template argument of a helper stands for the uses of its parameter. */
function throughHelpers(program: Program, use: Node, depth = 0): Node[] {
  const { names, source } = program;
  const [callee, call] = source.ancestorsOf(use);
  const isPassed = callee.kind === 'name' && call?.kind === 'call' && call.callee === callee && depth < 8;
  const position = isPassed ? (callee.args ?? []).findIndex((arg) => arg === use) : -1;
  const params = (isPassed ? names.targetsOf(call) : []).map(({ template }) => template?.[position]);
  if (params.length === 0) return [use];
  return params.flatMap((param) => {
    const declared = param && names.at(param);
    if (declared) requireAllRead(program, declared);
    return declared?.uses.flatMap((inner) => throughHelpers(program, inner, depth + 1)) ?? use;
  });
}

/** The expression that gives a launch's size, unless a kernel may get the same number in another way. */
function formulaOf({ names, source }: Program, size: Expr): Node {
  const declared = names.of(size);
  const isPassed = (use: Expr): boolean =>
    names.kernelsReaching(use).length > 0 ||
    source.ancestorsOf(use).some((above) => above.kind === 'launch' && !above.config.slice(2).includes(use));
  return declared?.value && !names.isChanged(declared) && !declared.uses.some(isPassed) ? declared.value : size;
}

export function padConstantOf({ program, array }: Target, pitch: Expr): PadConstant | undefined {
  const { names, source } = program;
  if (pitch.kind !== 'binary' || pitch.op !== '+') return undefined;
  const bounds = new Bounds(program, array.element.launch);
  const [pad] = [pitch.right, pitch.left].sort((a, b) => exactly(bounds.of(a)) - exactly(bounds.of(b)));
  const [name, value] = [source.textOf(pad.span), exactly(bounds.of(pad))];
  if (!/^[A-Za-z_]\w*$/.test(name) || !source.isAlone(pad) || !(value >= 0)) return undefined;

  function definition(): Definition {
    const declared = names.of(pad);
    if (pad.kind === 'integer') return macroDefinition(program, name);
    const { role, scope } = declared ?? {};
    return declared && role === 'template parameter' && scope?.kind === 'function' && isKernel(scope)
      ? parameterDefinition(program, declared, scope, value)
      : variableDefinition(program, declared);
  }

  const edits: PadConstant['edits'] = (arrays, wanted) => {
    const { numbers, uses: own } = definition();
    const uses = own.flatMap((use) => throughHelpers(program, use));
    const isUsedIn = (formula: Node): boolean => uses.some((use) => source.ancestorsOf(use).includes(formula));
    const formulas = arrays.flatMap(({ target, rows }) => {
      requireUnmeasured(program, target.array);
      if (wanted > value) requireAllInstances(program, rows.node, 'the size of its shared memory');
      if (rows.isSized && (wanted > value || rows.others.length === 0)) return [];
      const kernels = names.kernelsReaching(rows.own[0].node);
      const own = launchSizes(program, kernels).map((size) => formulaOf(program, size));
      const isFixed = (formula: Node): boolean => !isUsedIn(formula) && source.parentOf(formula)?.kind !== 'call';
      if (!target.rooms[0].isDynamic || (wanted > value && own.some(isFixed)))
        refuse(`the size of its memory does not follow from \`${name}\``);
      if (wanted > value) requireRoomFor(program, kernels, paddedSize(exactly(bounds.of(pitch)), wanted - value));
      return own;
    });
    const allowed = new Set<Node>([...formulas, ...arrays.flatMap(({ rows }) => [...rows.mentions])]);
    const stray =
      uses.find(
        (use) => !source.ancestorsOf(use).some((above) => allowed.has(above) || above.kind === 'staticAssert'),
      ) ??
      arrays
        .flatMap(({ rows }) => [...rows.carriers].flatMap((carrier) => names.of(carrier) ?? []))
        .flatMap((variable) => (requireAllRead(program, variable), variable.uses))
        .find((use) => !arrays.some(({ rows }) => rows.carriers.has(use)));
    if (stray) refuse(`${source.placeOf(stray.span)} uses \`${name}\` for something else`);
    return [...new Map(numbers.map((span) => [keyOf(span), replace(span, String(wanted))])).values()];
  };
  return { name, value, edits };
}
