import type { Expr, FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { Bounds } from './bounds.ts';
import { replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { exactly } from './interval.ts';
import { wasMade } from './launches.ts';
import type { Call } from './names.ts';
import type { Source } from './source.ts';
import { type Program, refuse, requireWritten } from './subject.ts';
import { bitsOfType } from './type-size.ts';

// Sizes as the source writes them, which may stand for other numbers than those of the run.

/** Whether a number is typed in place. One from a macro has the span of the macro's name. */
export function isTyped(source: Source, node: Node): boolean {
  return node.kind === 'integer' && /^\d/.test(source.textOf(node.span));
}

/** The `8` of an initialiser such as `= 8` or `{8}`. */
export function unbraced(value: Expr): Expr {
  return value.kind === 'braces' && value.items.length === 1 ? value.items[0] : value;
}

/** Whether the size is made of typed numbers alone. */
export function isLiteral(program: Program, size: Expr): boolean {
  if (size.kind === 'binary') return isLiteral(program, size.left) && isLiteral(program, size.right);
  return size.kind === 'sizeof' ? bitsOfType(program.names, size.operand) > 0 : isTyped(program.source, size);
}

/** A power of two that divides the size, whatever values its macros and template parameters have. */
export function certainFactor(program: Program, size: Expr, depth = 0): number {
  const { names, source } = program;
  const lowest = (n: number): number => (n === 0 ? 2 ** 30 : n & -n || 1);
  if (size.kind === 'integer') return isTyped(source, size) ? lowest(Number(size.value)) : 1;
  if (size.kind === 'sizeof') return lowest(bitsOfType(names, size.operand) / 8);
  if (size.kind === 'binary' && ['*', '+', '-', '<<'].includes(size.op)) {
    const [a, b] = [certainFactor(program, size.left, depth), certainFactor(program, size.right, depth)];
    return Math.min(2 ** 30, size.op === '*' ? a * b : size.op === '<<' ? a : Math.min(a, b));
  }
  const declaration = names.of(size);
  const value = declaration?.role === 'variable' && !names.isChanged(declaration) ? declaration.value : undefined;
  return value && depth < 16 ? certainFactor(program, value, depth + 1) : 1;
}

/** Whether it is known at compile time. */
export function isConstant({ names }: Program, size: Expr): boolean {
  return [...names.ingredientsOf(size)].every((node) => {
    if (node.kind !== 'name') return node.kind !== 'member' && node.kind !== 'call' && node.kind !== 'index';
    const { role, variable } = names.of(node) ?? {};
    if (!role) return bitsOfType(names, node) > 0;
    return (
      role !== 'parameter' && (!variable || variable.specifiers.includes('constexpr') || variable.type.kind === 'const')
    );
  });
}

/** The macros and template parameters that the node rests on. */
export function parametersOf({ names, source }: Program, root: Node): string[] {
  const found = [...names.ingredientsOf(root)].flatMap((node) => {
    if (node.kind === 'integer') return isTyped(source, node) ? [] : (/^\w+/.exec(source.textOf(node.span)) ?? []);
    return names.meaningsOf(node).flatMap(({ role, name }) => (role === 'template parameter' ? name : []));
  });
  return [...new Set(found)];
}

export function requireNotAssumed({ names, inputs }: Program, size: Node, what: string): void {
  const ingredients = [...names.ingredientsOf(size)];
  const isGuessed = ({ name, assumed, value, role }: Program['inputs'][number]): boolean =>
    assumed &&
    role !== 'block size' &&
    ingredients.some((node) => {
      const declared = node.kind === 'name' && node.name === name ? names.meaningsOf(node) : undefined;
      return declared && !declared.some((each) => each.role === 'variable') && value !== '';
    });
  const input = inputs.find(isGuessed);
  if (input)
    refuse(
      `${what} depends on \`${input.name}\`, whose value is only a guess. Give it one, as with --let ${input.name}=${input.value}`,
    );
}

/** The launches that a type written at `site` can get to. It cannot leave a launcher that returns nothing or a number. */
function launchesFrom({ names, source }: Program, kernel: FunctionDecl, site?: Node): readonly Call[] {
  const owner = site && source.functionOf(site);
  const all = names.callsOf(kernel);
  if (owner?.returns?.kind !== 'fundamental' || !all.some((call) => source.functionOf(call) === owner)) return all;
  const reached = names.reachedFrom(owner);
  return all.filter((call) => reached.has(source.functionOf(call) ?? owner));
}

/** Refuses where `node` rests on a template parameter, and an edit at `site` acts on an instance that the run does not show. */
export function requireAllInstances(program: Program, node: Node, what: string, site?: Node): void {
  const { names, source, seen } = program;
  const parameter = [...names.ingredientsOf(node)]
    .map((part) => names.of(part))
    .find((declared) => declared?.role === 'template parameter');
  const [kernel] = names.kernelsReaching(node);
  if (!parameter || !kernel) return;
  const spelling = ({ span }: Node): string => source.textOf(span).replace(/<<<.*|\s/gs, '');
  const reached = names.callsOf(kernel).filter((call) => wasMade(program, kernel, call));
  // A launch that was not made is as good as one that was, if its template arguments are the same numbers.
  const instances = new Set(
    seen.launchesOf(kernel.name).map(({ instance }) => instance?.replace(/\s|(?<=\d)[uUlL]+/g, '')),
  );
  const instanceOf = ({ callee }: Call): string =>
    `${kernel.name}<${(('args' in callee && callee.args) || []).map((arg) => exactly(new Bounds(program, undefined).of(arg))).join()}>`;
  const other = launchesFrom(program, kernel, site).find(
    (call) => !instances.has(instanceOf(call)) && !reached.some((each) => spelling(each) === spelling(call)),
  );
  if (other)
    refuse(
      `${what} depends on \`${parameter.name}\`, and this run does not reach the launch on ${source.placeOf(other.span)}`,
    );
}

/** The text of a size, in parentheses unless it binds as tightly as a sum. A macro such as `1 << 5` does not. */
export function summand(source: Source, size: Expr): string {
  const text = source.textOf(size.span);
  const isLoose = size.kind === 'binary' && ['*', '/', '+', '-'].includes(size.op) && !/^\w+(\(.*\))?$/s.test(text);
  return isLoose ? text : source.operand(size);
}

export function factor(source: Source, size: Expr): string {
  return size.kind === 'binary' && size.op === '*' ? summand(source, size) : source.operand(size);
}

/** Refuses a size that is not typed between the marks that open and close its place. */
export function requireOwnText(source: Source, size: Expr, what: string): void {
  requireWritten(source, size.span, '', what);
  const marks = source.tokensIn(size.span).map(({ text }) => text);
  const [before, after] = source.around(size.span).map((token) => token?.text ?? '');
  const isBalanced = marks.filter((text) => text === '(').length === marks.filter((text) => text === ')').length;
  if (!isBalanced || !/^[[(,]$/.test(before) || !/^[\]),>]$/.test(after))
    refuse(`${what} comes from a macro (${source.placeOf(size.span)})`);
}

export function increased(source: Source, size: Expr, by: number | string): Edit {
  const last = size.kind === 'binary' && size.op === '+' && source.isAlone(size.right) ? size.right : size;
  const text = source.textOf(last.span);
  return /^[1-9]\d*$/.test(text) && typeof by === 'number'
    ? replace(last.span, `${Number(text) + by}`)
    : replace(size.span, `${summand(source, size)} + ${by}`);
}

export function roundedUp(source: Source, size: Expr, step: number): Edit {
  return replace(size.span, `(${summand(source, size)} + ${step - 1}) / ${step} * ${step}`);
}

/** Makes room for `pad` more after every `pitch`, at any size. */
export function withPadding(source: Source, size: Expr, pitch: number | string, pad: number | string): Edit {
  const more = `${factor(source, size)} / ${pitch}${pad === 1 ? '' : ` * ${pad}`}`;
  return replace(size.span, `${summand(source, size)} + ${more}`);
}

/** A bound on what padding makes of a size. A pitch that has a name is taken to be no less than the padding. */
export function paddedSize(pitch: number | string, pad: number): (bytes: number) => number {
  return (bytes) => bytes + (typeof pitch === 'number' ? (bytes / pitch) * pad : bytes);
}
