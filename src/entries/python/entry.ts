import { callFromUser } from '../../languages/python/compile/call.ts';
import type { Context } from '../../languages/python/compile/context.ts';
import { runBody } from '../../languages/python/compile/function.ts';
import { compiledArguments, dryly } from '../../languages/python/compile/jit.ts';
import { asDim3, runKernel } from '../../languages/python/compile/launch.ts';
import type { NamedScope } from '../../languages/python/compile/scope.ts';
import { Class, Closure, Descriptor, Dict } from '../../languages/python/compile/value.ts';
import { read } from '../../languages/python/compile/variable.ts';
import type { Definition, Expr, Program, Statement } from '../../languages/python/syntax/ast.ts';
import type { Entry } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import { finish, later } from '../../machine/step.ts';
import { ENTRY } from '../../machine/trace.ts';
import { Unknown, type Value } from '../../machine/value.ts';

export interface EntryPoint extends Entry {
  readonly definition: Definition;
  /** The class that it is a method of. */
  readonly owner?: string;
  readonly isJit: boolean;
  readonly text: string;
}

const lastName = (node: Expr | undefined): string =>
  !node
    ? ''
    : node.kind === 'call'
      ? lastName(node.callee)
      : node.kind === 'subscript'
        ? lastName(node.object)
        : 'name' in node
          ? node.name
          : '';

/** The functions of the top level, and the jit methods of its classes. */
export function entryPoints({ body }: Program, text: string): EntryPoint[] {
  const lines = text.split(/\r\n?|\n/);
  return body
    .flatMap((node): [Statement, string?][] =>
      node.kind === 'class' ? node.body.map((inner) => [inner, node.name]) : [[node]],
    )
    .flatMap(([node, owner]): EntryPoint[] => {
      if (node.kind !== 'def') return [];
      const { definition } = node;
      const decoration = node.decorators.map(lastName).find((name) => name === 'jit' || name === 'kernel');
      if (owner !== undefined && !decoration) return [];
      const { line } = definition.span;
      const own = lines.slice(line - 1, definition.body.at(-1)?.span.endLine).join('\n');
      const name = owner === undefined ? definition.name : `${owner}.${definition.name}`;
      const kind = decoration === 'kernel' ? 'kernel' : own.includes('.launch(') ? 'launcher' : 'function';
      return [{ id: name, name, line, kind, definition, owner, isJit: decoration !== undefined, text: own }];
    });
}

/** A launcher, else a kernel, else the last function that nothing calls. */
export function defaultEntry(entries: readonly EntryPoint[], text: string): EntryPoint | undefined {
  const isUncalled = ({ definition }: EntryPoint): boolean =>
    text.split(new RegExp(`\\b${definition.name}\\b`)).length <= 2;
  const functions = entries.filter((entry) => entry.isJit || /\bcute\./.test(entry.text));
  return (
    entries.findLast(({ kind }) => kind === 'launcher') ??
    entries.findLast(({ kind }) => kind === 'kernel') ??
    functions.findLast(isUncalled)
  );
}

function assumedArguments(cx: Context, { definition, fallbacks }: Closure, self?: Value): Value[] {
  const { inputs, m } = cx;
  return definition.params.map(({ name, kind, span, annotation }, i) => {
    m.span = span;
    if (kind === 'rest' || kind === 'keywords') return kind === 'rest' ? [] : new Dict('dict');
    if (i === 0 && self !== undefined) return self;
    const fallback = inputs.given(name) === undefined ? fallbacks[i] : undefined;
    const type = lastName(annotation);
    return fallback ?? inputs.request(name, 'parameter', inputs.guess(name, type === 'Type' ? 'dtype' : type));
  });
}

/** A call with a value for each parameter. */
function callWith(cx: Context, callee: Value, { params }: Definition, values: readonly Value[]): Run<Value> {
  const offset = params.length - values.length;
  const isNamed = (i: number): boolean => params[i + offset].kind === 'keyword';
  const args = values.filter((_value, i) => /either|positional/.test(params[i + offset].kind));
  return later(() =>
    callFromUser(
      cx,
      callee,
      args,
      new Map(values.flatMap((value, i) => (isNamed(i) ? [[params[i + offset].name, value]] : []))),
    ),
  );
}

/** Runs code as one block that no launch gives. `threads` is what an earlier try found the code to be written for. */
export function* runInAssumedBlock(
  cx: Context,
  name: string,
  text: string,
  threads: number | undefined,
  body: () => Run<unknown>,
): Run<void> {
  const { inputs, m } = cx;
  const { span } = m;
  yield* dryly(cx, 'traced', body());
  m.span = span;
  const isFlat = !/\w+, *[a-z]\w*y\w*, *\w+ *= *[\w.]*thread_idx|thread_idx\(\)\[1\]/.test(text);
  const blockDim = asDim3(inputs.request('block', 'block size', isFlat ? String(threads ?? 128) : '(32, 8)')) ?? [
    128, 1, 1,
  ];
  const grid =
    text.includes('grid_dim()') || inputs.given('grid') !== undefined
      ? asDim3(inputs.request('grid', 'grid size', '4'))
      : null;
  yield* runKernel(cx, name, { grid, blockDim, sharedBytes: cx.refusal ? NaN : cx.tracedBytes }, body);
}

export const NEEDS_BLOCK = /\b(thread_idx|lane_idx|warp_idx|block_idx|tidx|SmemAllocator|thr_(mma|copy))\b/;

export function* runEntry(cx: Context, entry: EntryPoint, scope: NamedScope, threads: number | undefined): Run<void> {
  const { m } = cx;
  const { definition, owner, kind, name } = entry;
  const type = owner === undefined ? undefined : read(cx, scope.find(owner));
  const found = type instanceof Class ? type.find(definition.name) : read(cx, scope.find(definition.name));
  const closure = found instanceof Descriptor ? found.getter : found;
  if (!(closure instanceof Closure))
    return void m.unknown(`\`${name}\` is wrapped in a way that gives no place to start`);
  let self: Value | undefined = found instanceof Descriptor && found.name === 'classmethod' ? type : undefined;
  if (type instanceof Class && found === closure) {
    const initialise = type.find('__init__');
    const isOwn = initialise instanceof Closure && !initialise.scope.frame.isLibrary;
    self = isOwn
      ? yield* callWith(cx, type, initialise.definition, assumedArguments(cx, initialise, type).slice(1))
      : type.scope.annotations.size > 0
        ? new Unknown('`self` is not in this text', undefined, 'self')
        : yield* finish(callFromUser(cx, type, []));
  }
  m.span = definition.span;
  if (kind !== 'kernel' && (kind === 'launcher' || !NEEDS_BLOCK.test(entry.text))) {
    const values = assumedArguments(cx, closure, self);
    m.span = ENTRY;
    return void (yield* callWith(cx, closure, closure.definition, values));
  }
  const body = function* (): Run<unknown> {
    const values = assumedArguments(cx, closure, self);
    return yield* runBody(cx, closure, entry.isJit ? yield* compiledArguments(cx, closure, values) : values);
  };
  yield* runInAssumedBlock(cx, name, entry.text, threads, body);
}
