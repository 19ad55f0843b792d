import type { Expr, VariableDecl } from '../../languages/cpp/syntax/ast.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import type { Launch } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { replace } from './edits.ts';
import type { Edit } from './fix.ts';
import type { Declaration } from './names.ts';
import { type Source, calleeName } from './source.ts';
import { type Program, refuse, requireWritten } from './subject.ts';

/** A size grows by a fixed amount, or in proportion, which also holds for sizes that the run did not see. */
type Growth = { readonly plus: number } | Proportion;

interface Proportion {
  readonly times: number;
  readonly over: number;
}

export function isShared({ variable }: Declaration): boolean {
  return variable?.specifiers.includes('__shared__') === true;
}

/** The `__shared__` variable that a buffer was declared as. */
export function storageOf({ names }: Program, buffer: Buffer): Declaration | undefined {
  const shared = names.declarations.filter(isShared);
  const holds = (declaration: Declaration): boolean =>
    names.valuesOf(declaration).some((value) => value instanceof Pointer && value.buffer === buffer);
  return shared.find(holds) ?? shared.find(({ name, scope }) => !scope && name === buffer.name);
}

/** The lengths of an array, or of the array that a pointer points to after an absent first one. */
export function lengthsOf(type: Expr): (Expr | undefined)[] {
  if (type.kind === 'const' || type.kind === 'reference') return lengthsOf(type.of);
  if (type.kind === 'pointer') return [undefined, ...lengthsOf(type.of)];
  return type.kind === 'array' ? [type.length, ...lengthsOf(type.of)] : [];
}

function grown(source: Source, size: Expr, growth: Growth): Edit {
  const text = source.textOf(size.span);
  const loose = size.kind === 'binary' && ['*', '/', '+', '-'].includes(size.op) && !/^\w+(\(.*\))?$/.test(text);
  // A macro such as `#define N 1 << 5` needs parentheses, although it is one word.
  if ('plus' in growth) {
    const sum = /^[1-9]\d*$/.test(text) ? Number(text) + growth.plus : undefined;
    return replace(size.span, `${sum ?? `${loose ? text : source.operand(size)} + ${growth.plus}`}`);
  }
  const product = loose && size.op === '*' ? text : source.operand(size);
  return replace(size.span, `${product} * ${growth.times} / ${growth.over}`);
}

export function lengthened(source: Source, name: string, length: Expr, growth: Growth): Edit {
  const what = `the declaration of \`${name}\``;
  requireWritten(source, length.span, '', what);
  const before = source.tokens.slice(0, source.tokenAt(length.span)).findLast(({ text }) => text !== '(');
  if (before?.text !== '[') refuse(`${what} comes from a macro (${source.placeOf(length.span)})`);
  return grown(source, length, growth);
}

/** Every launch of these kernels in the text, also those that did not run. */
function launchSizes({ source, names }: Program, launches: readonly Launch[]): Expr[] {
  // A kernel may also be launched through a variable, and is then known by the line.
  const nodes = source
    .all('launch')
    .filter((node) =>
      launches.some(
        ({ kernel, line }) => kernel === calleeName(node) || (line === node.span.line && names.of(node.callee)),
      ),
    );
  const missing = launches.find(({ line }) => !nodes.some(({ span }) => span.line === line));
  if (missing) refuse(`its size is set where ${missing.kernel} is launched, and the text has no <<<…>>> for that`);
  return nodes.map(({ span, config }) => {
    requireWritten(source, span, '<<', 'the launch');
    return config[2] ?? refuse(`the launch on ${source.placeOf(span)} gives no size of shared memory`);
  });
}

/** The sizes in `cudaFuncSetAttribute` that allow those launches their shared memory. */
function allowances({ source, names }: Program, launches: readonly Launch[]): Expr[] {
  return source.all('call').flatMap((call) => {
    const [kernel, attribute, size] = call.args;
    const allows =
      calleeName(call) === 'cudaFuncSetAttribute' && size && /MaxDynamic/.test(source.textOf(attribute.span));
    return allows && launches.some((launch) => names.ingredientsOf(kernel).has(launch.kernel)) ? [size] : [];
  });
}

/** Enlarges a one-dimensional array, or the launches of an `extern` one. */
export function enlarge(
  program: Program,
  storage: Declaration,
  launches: readonly Launch[],
  growth: Proportion,
): Edit[] {
  const { source } = program;
  if (isExtern(storage.variable))
    return [...launchSizes(program, launches), ...allowances(program, launches)].map((size) =>
      grown(source, size, growth),
    );
  const [length, ...inner] = lengthsOf(storage.type);
  if (!length || inner.length > 0) refuse(`the size of \`${storage.name}\` is not one length that could grow`);
  return [lengthened(source, storage.name, length, growth)];
}

export function isExtern(variable: VariableDecl | undefined): boolean {
  return variable?.specifiers.includes('extern') === true;
}

export function requireNotAssumed({ names, inputs }: Program, size: Node, what: string): void {
  const ingredients = names.ingredientsOf(size);
  const input = inputs.find(({ name, assumed }) => assumed && ingredients.has(name));
  if (input) refuse(`${what} depends on \`${input.name}\`, which the text lacks and which is only assumed`);
}

/** Refuses to write numbers that rest on `size` where it may have another value than in this run. */
export function requireSettled(program: Program, size: Node, what: string): void {
  const { source, names, trace } = program;
  requireNotAssumed(program, size, what);
  const ingredients = names.ingredientsOf(size);
  for (const owner of source.ancestorsOf(size)) {
    if (owner.kind !== 'function' && owner.kind !== 'struct') continue;
    const parameter = owner.template?.find(({ name }) => name !== undefined && ingredients.has(name));
    const other = source
      .all('launch')
      .filter((node) => trace.launches.some(({ kernel }) => kernel === calleeName(node)))
      .find(({ span }) => !trace.launches.some(({ line }) => line === span.line));
    if (parameter && other)
      refuse(
        `${what} depends on \`${parameter.name}\`, and this run does not reach the launch on ${source.placeOf(other.span)}`,
      );
  }
}
