import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import type { Launch } from '../../machine/trace.ts';
import { type Target, widthOf } from './array-edits.ts';
import type { FollowedUse } from './array.ts';
import { Bounds } from './bounds.ts';
import { type Interval, exactly } from './interval.ts';
import { type Declaration, isKernel } from './names.ts';
import type { Area } from './parts.ts';
import type { Sink } from './pointer.ts';
import { type Term, offsetOf, termsOf } from './reach.ts';
import { isZero, keyOf } from './source.ts';
import { type Program, refuse } from './subject.ts';
import { lengthsOf } from './type-size.ts';

// Where every address is `row * pitch + column`, with the column inside its row, the pitch can be changed wherever it
// is written, and each element still has a place of its own.

/** An expression that may be the distance between rows. It counts in `unit` elements of the array. */
export interface Pitch {
  readonly node: Expr;
  readonly unit: number;
}

/** An array as rows of one pitch. */
export interface Rows extends Pitch {
  /** Every place where the pitch is written for this array. */
  readonly mentions: ReadonlySet<Expr>;
  /** The uses of variables by which those get into its addresses. */
  readonly carriers: ReadonlySet<Expr>;
  /** Set if the array's own length grows with them. */
  readonly isSized: boolean;
  /** How much of the pitch no column reaches. */
  readonly spare: number;
  readonly own: readonly Sink[];
  /** Those that do not go by the pitch. */
  readonly others: readonly Sink[];
}

/** Equal for expressions that have one value whatever the macros and template parameters are. */
export function spellingOf(program: Program, node: Expr, depth = 0): string {
  const { names, source } = program;
  if (node.kind === 'integer') return `${node.value} ${source.textOf(node.span)}`;
  if (node.kind === 'binary') {
    const sides = [node.left, node.right].map((side) => spellingOf(program, side, depth));
    return `(${('+*'.includes(node.op) ? sides.sort() : sides).join(node.op)})`;
  }
  const declared = node.kind === 'name' ? names.of(node) : undefined;
  const isHelper = declared?.scope?.kind === 'function' && !isKernel(declared.scope) && depth < 8;
  const given = new Set(
    (isHelper ? names.argumentsFor(declared) : []).map((arg) => arg && spellingOf(program, arg, depth + 1)),
  );
  const [passed] = given;
  if (passed && given.size === 1) return passed;
  return keyOf(declared && !names.isChanged(declared) ? declared.span : node.span);
}

function valueOf({ names }: Program, node: Expr): Expr | undefined {
  const declared = node.kind === 'name' ? names.of(node) : undefined;
  return declared?.role === 'variable' && declared.scope && !names.isChanged(declared) ? declared.value : undefined;
}

/** Calls `visit` with the parts that an expression adds up or multiplies, until it accepts one in each product. */
function linearParts(
  program: Program,
  node: Expr,
  visit: (part: Expr, factors: readonly Expr[]) => boolean,
  carriers = new Set<Expr>(),
  factors: readonly Expr[] = [],
): boolean {
  const within = (part: Expr, ...more: Expr[]): boolean =>
    linearParts(program, part, visit, carriers, [...factors, ...more]);
  if (visit(node, factors)) return true;
  if (node.kind === 'binary' && node.op === '+') return [within(node.left), within(node.right)].includes(true);
  if (node.kind === 'binary' && node.op === '*') return within(node.right, node.left) || within(node.left, node.right);
  const value = valueOf(program, node);
  const isFound = value !== undefined && factors.length < 16 && !carriers.has(value) && within(value);
  if (isFound) carriers.add(node);
  return isFound;
}

const rowLengthOf = ({ type }: Declaration): Expr | undefined => lengthsOf(type).slice(1).at(-1);

/** The length of its rows, the leading dimensions, and the constant factors in its indices. */
export function pitchesOf({ program, array }: Target): Pitch[] {
  const bounds = new Bounds(program, array.element.launch);
  const found = new Map<string, Pitch>();
  const add = (node: Expr | undefined, unit: number): void => {
    const key = node && exactly(bounds.of(node)) >= 8 && `${spellingOf(program, node)} ${unit}`;
    if (key && !found.has(key)) found.set(key, { node, unit });
  };
  add(rowLengthOf(array.holders[0].declaration), 1);
  for (const use of array.uses) {
    const slots = use.slots.filter(({ stride, flattened }) => flattened || stride === 1);
    for (const { index, stride } of use.sinks.flatMap(({ moves }) => [...termsOf(slots), ...moves])) {
      if (typeof index !== 'object' || !(stride > 0)) continue;
      linearParts(program, index, (part, factors) => {
        if (factors.length > 0) add(part, Math.max(1, stride));
        return false;
      });
    }
  }
  return [...found.values()];
}

/** Refuses unless each address that goes by the pitch, run or not, has its column inside the row. */
export function rowsOf({ program, array, launches }: Target, area: Area, pitch: Pitch): Rows {
  const { source } = program;
  const { unit } = pitch;
  const spelling = spellingOf(program, pitch.node);
  const isPitch = (node: Expr | undefined): node is Expr =>
    node !== undefined && spellingOf(program, node) === spelling;
  const [mentions, carriers] = [new Set<Expr>(), new Set<Expr>()];
  const valueIn = (node: Expr, launch: Launch | undefined): number => exactly(new Bounds(program, launch).of(node));

  /** Whether the term has whole rows. A count of bytes needs a factor that makes it so. */
  const gather = ({ index, stride }: Term): boolean =>
    typeof index === 'object' &&
    linearParts(
      program,
      index,
      (part, factors) => {
        const sizes = stride < unit ? factors.filter(({ kind }) => kind === 'sizeof') : [];
        const scale = sizes.reduce((product, size) => product * valueIn(size, undefined), stride);
        return isPitch(part) && scale % unit === 0 && Boolean(mentions.add(part));
      },
      carriers,
    );
  const columnsOf = (terms: readonly Term[], launch: Launch | undefined, shape = true): Interval =>
    offsetOf(new Bounds(program, launch, { zeros: mentions, shape }), terms);

  const lengths = array.holders
    .filter(({ strides }) => strides.length > 1)
    .map((each) => rowLengthOf(each.declaration));
  const isDeclared = lengths.length > 0 && unit === 1 && isPitch(lengths[0]);
  if (isDeclared) {
    const isCast = array.holders.some(({ declaration, strides }) => strides.length > 1 && declaration.variable?.init);
    if (isCast || !lengths.every(isPitch)) refuse('its rows are also declared in another way');
    for (const length of lengths) mentions.add(length);
  }
  const [own, others]: Sink[][] = [[], []];
  let spare = Infinity;
  for (const use of array.uses) {
    const isRow = ({ stride, flattened }: FollowedUse['slots'][number]): boolean =>
      isDeclared && !flattened && stride > 1;
    const hasRow = use.slots.some((slot) => isRow(slot) && !slot.parts.every(isZero));
    const inRow = termsOf(use.slots.filter((slot) => !isRow(slot)));
    for (const sink of use.sinks) {
      const terms = [...inRow, ...sink.moves];
      // Past the site, other memory's addresses go by the same expressions.
      const shared = sink.isMixed ? sink.moves.length - (sink.sites.at(-1)?.moves ?? 0) : 0;
      const hasPitch = terms
        .slice(0, terms.length - shared)
        .map(gather)
        .includes(true);
      if (!hasRow && !hasPitch && !isPitch(sink.leading)) {
        others.push(sink);
        continue;
      }
      const place = source.placeOf(sink.node.span);
      if (sink.isTensorCopy || (sink.leading && (sink.isMixed || !isPitch(sink.leading))))
        refuse(`${place} takes it for a matrix with other rows than these`);
      if (sink.leading) mentions.add(sink.leading);
      for (const launch of launches) {
        const [low, high] = columnsOf(terms, launch, !hasRow);
        spare = Math.min(spare, valueIn(pitch.node, launch) - (high + widthOf(array, sink)) / unit);
        if (!(low >= 0 && spare >= 0)) refuse(`the index on ${place} may run past the end of a row`);
      }
      own.push(sink);
    }
  }

  // The parts that follow must move by as many rows as it has, and it must stay where it is.
  const { bits } = array.element;
  for (const part of area.parts.slice(area.parts.indexOf(area))) {
    const terms = part.offsets.map(({ size, bits: own }) => ({ index: size, stride: own / bits }));
    if (part !== area) terms.forEach(gather);
    const rows = part.start / bits - exactly(columnsOf(terms, array.element.launch));
    if (rows !== (part === area ? 0 : (area.end - area.start) / bits))
      refuse(`\`${part.root.name}\` would not move with the rows of \`${area.root.name}\``);
  }
  const [length, ...inner] = lengthsOf(area.storage.type);
  const isWholeRows = (size: Expr): boolean => {
    const isProduct = (node: Node): boolean => node.kind === 'binary' && node.op === '*';
    return (
      isProduct(size) &&
      gather({ index: size, stride: 1 }) &&
      exactly(columnsOf([{ index: size, stride: 1 }], array.element.launch)) === 0
    );
  };
  const isSized =
    length !== undefined && area.root === area.storage && (inner.length > 0 ? isDeclared : isWholeRows(length));
  return { ...pitch, mentions, carriers, isSized, spare, own, others };
}
