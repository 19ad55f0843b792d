import { insertBefore } from '../../analysis/fix/edits.ts';
import type { Edit } from '../../analysis/fix/fix.ts';
import { code } from '../../gemm/cuda/section.ts';
import { type EntryPoint, entryPoints } from '../../entries/cpp/entry.ts';
import type { Statement } from '../../languages/cpp/syntax/ast.ts';
import type { LaunchSummary } from '../../machine/report.ts';
import { type EntryCall, entryCall } from './entry-call.ts';
import HARNESS_SUPPORT from './harness-support.hpp?raw';
import { InputCode } from './inputs.ts';
import type { Program } from './program.ts';

/** What makes a whole program of a text with no `main`, with the values of its Inputs. */
export interface Harness {
  /** The includes and helpers. */
  readonly support: string;
  /** What stands before the text and after it. */
  readonly before: string;
  readonly after: string;
  readonly edits: readonly Edit[];
  /** The inputs that have buffers, by the number that `CUTESCOPE_BUFFER` is given. */
  readonly buffers: ReadonlyMap<number, string>;
  /** The statements at the top level that have become the body of a function. */
  readonly wrapped: readonly Statement[];
}

/** Writes a launch. Code that stands in for a GPU has another way than `<<<…>>>`. */
export type Launcher = (kernel: string, configuration: string, args: string) => string;

const onGpu: Launcher = (kernel, configuration, args) => `${kernel}<<<${configuration}>>>(${args})`;

const NAMES_CUTE = /\b(cute|cutlass|Layout|Tensor|Shape|Int|make_\w+|b?(half|float16)_t|SM\d+_\w+|_\d+)\b/;

/** For a kernel whose address cannot be taken, to ask how much it may have. */
const MODEST_SHARED_BYTES = 32 * 1024;

/** The statements after the last that cannot be inside a function. */
function functionBody({ body, tree }: Program): readonly Statement[] {
  const staysOutside = (statement: Statement): boolean =>
    statement.span.file !== tree.main ||
    ['function', 'namespace', 'struct'].includes(statement.kind) ||
    ('template' in statement && statement.template !== undefined) ||
    (statement.kind === 'group' && statement.body.some(staysOutside)) ||
    (statement.kind === 'variable' && statement.specifiers.some((word) => /__(device|constant)__/.test(word)));
  const tail = body.slice(body.findLastIndex(staysOutside) + 1);
  const lastInclude = tree
    .textOf(tree.main)
    .split(/\r\n?|\n/)
    .findLastIndex((line) => /^\s*#\s*include\b/.test(line));
  return tail.filter(({ span }) => span.line > lastInclude);
}

/** Declares the names that the text uses and lacks. `inside` goes at the start of a fragment's function. */
function undeclared(
  inputs: InputCode,
  { text }: Program,
  isAllWrapped: boolean,
): { outside: string[]; inside: string[] } {
  const [outside, inside]: string[][] = [[], []];
  const owners = new Map<string, boolean>();
  for (const { name, role } of inputs.list) {
    const [, owner, separator] = /^(\w+)(\.|::)/.exec(name) ?? [];
    if (role === 'member' && owner) owners.set(owner, separator === '::');
    if (role !== 'undeclared name' || owner) continue;
    const isAssigned = new RegExp(`\\b${name}\\s*(\\+\\+|--|[-+*/^|&]?=[^=])`).test(text);
    if (inputs.isType(name)) outside.push(`using ${name} = ${inputs.type(name)};`);
    else if (inputs.isPlain(name) && !inputs.isRunTime(name) && !isAssigned)
      outside.push(`constexpr auto ${name} = ${inputs.value(name)};`);
    else if (isAllWrapped) inside.push(`auto ${name} = ${inputs.value(name)};`);
    else outside.push(`#define ${name} (${inputs.value(name)})`);
  }
  for (const [owner, isType] of owners) {
    if (isType) outside.push(`struct ${owner} ${inputs.structBody(owner)};`);
    else if (isAllWrapped) inside.push(`struct ${inputs.structBody(owner)} ${owner};`);
  }
  return { outside, inside };
}

function launching(call: EntryCall, launch: LaunchSummary, needsShared: boolean, launcher: Launcher): string[] {
  const grid = launch.grid ?? launch.block.map((index) => index + 1);
  const shared = !needsShared ? 0 : call.isComplete ? `all_shared_memory(${call.callee})` : MODEST_SHARED_BYTES;
  const configuration = `dim3(${grid.join(', ')}), dim3(${launch.blockDim.join(', ')}), ${shared}`;
  return [...call.locals, `${launcher(call.callee, configuration, call.args.join(', '))};`];
}

const WRAPPER = 'cutescope_start';
const WRAPPER_CALL: EntryCall = { types: [], locals: [], callee: WRAPPER, isComplete: true, args: [] };

/** Class templates that nothing uses are instantiated, as cutescope does, where the Inputs have their arguments. */
function unusedTemplates(entries: readonly EntryPoint[], inputs: InputCode): EntryPoint[] {
  return entries.filter(
    ({ kind, isListed, decl }) =>
      kind === 'type' && isListed && decl.template?.every(({ name }) => inputs.has(name ?? '')),
  );
}

/** Undefined for a text that starts at its own `main`. */
export function harnessOf(program: Program, launcher = onGpu): Harness | undefined {
  const { tree, body, inspection } = program;
  const { entry: entryId, trace } = inspection.outcome;
  const entries = entryPoints(body, tree.main);
  const entry = entries.find(({ id }) => id === entryId);
  if (entry?.kind === 'main') return undefined;

  const inputs = new InputCode(program);
  const wrapped = entry ? [] : functionBody(program);
  const { outside, inside } = undeclared(inputs, program, !entry && !body.some(({ kind }) => kind === 'function'));
  const calls = (entry ? [entry] : unusedTemplates(entries, inputs)).map((each) => entryCall(each, inputs, program));
  const [launch] = trace.launches;
  const runsAsBlock = launch !== undefined && launch.kernel === (entry?.name ?? 'fragment');
  const needsShared = inputs.buffers.shared > 0 || tree.mentions(/\bextern\s[^;]*__shared__/);
  const head = `${runsAsBlock ? '__global__ ' : ''}void ${WRAPPER}() {`;
  const statements =
    entry && entry.kind !== 'type'
      ? [...calls[0].locals, `${calls[0].callee}(${calls[0].args.join(', ')});`]
      : calls.map(({ callee }) => `static_assert(sizeof(${callee}) > 0);`);
  const start =
    entry?.kind === 'kernel' && launch
      ? launching(calls[0], launch, needsShared, launcher)
      : runsAsBlock
        ? launching(WRAPPER_CALL, launch, needsShared, launcher)
        : [`${WRAPPER}();`];
  const usesCute =
    tree.mentions(NAMES_CUTE) ||
    inputs.list.some(({ name, value }) => value !== '' && NAMES_CUTE.test(inputs.value(name)));
  const hasMain = entries.some(({ kind }) => kind === 'main');
  const support = code`
#include <cstdio>
#include <cstdlib>
#include <type_traits>
${usesCute && '#include <cute/tensor.hpp>'}
${usesCute && !tree.mentions(/#\s*include/) && '#include <iostream>\n#include <cutlass/numeric_types.h>\nusing namespace cute;'}
namespace cutescope {
constexpr size_t kGlobalBytes = ${inputs.bufferBytes};
[[maybe_unused]] constexpr int kGlobalBuffers = ${Math.max(1, inputs.buffers.global)}, kSharedBuffers = ${Math.max(1, inputs.buffers.shared)};
${HARNESS_SUPPORT}
}
using cutescope::global_buffer, cutescope::shared_buffer, cutescope::as_declared;`;
  const after = code`
${hasMain && '#undef main'}
${wrapped.length > 0 && '}'}
${usesCute && 'using namespace cute;'}
${calls.flatMap(({ types }) => types).join('\n')}
${wrapped.length === 0 && entry?.kind !== 'kernel' && `${head}\n  ${statements.join('\n  ')}\n}`}

int main() {
  ${wrapped.length > 0 && statements.join('\n')}
  cutescope::allocate_buffers(${String(trace.launches.length > 0)});
  ${start.join('\n').replace('all_shared', 'cutescope::all_shared')}
  ${trace.launches.length > 0 && `cutescope::finish("${entry?.name ?? 'The fragment'}");`}
}`;
  const before = code`
${hasMain && '#define main cutescope_unused_main'}
${usesCute && outside.length > 0 && 'using namespace cute;'}
${outside.join('\n')}`;
  const edits = wrapped
    .slice(0, 1)
    .map(({ span }) => insertBefore(span, `${[head, ...inside].join(' ')} `.replace(/\s+/g, ' ')));
  return { support, before, after, edits, wrapped, buffers: inputs.bufferNames };
}
