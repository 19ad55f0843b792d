import type { RunOptions } from '../../machine/report.ts';
import { encloses } from '../../machine/span.ts';
import type { Assumption, Launch } from '../../machine/trace.ts';
import type { FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import { bareType, mentionedNames, perNode, plainName, walk } from '../../languages/cpp/syntax/walk.ts';
import { type Surrounding, assumptionOf, isOpen } from '../../machine/surroundings.ts';
import type { Attempt, FoundLaunch } from './attempt.ts';
import { mayHoldChance, sourcesOf, surroundingsOf } from './launch-inputs.ts';
import type { DeviceCode } from './left-out.ts';

/** What a part of a launch may come from. Where the text does not tell, that is all that the run can have read. */
function behind({ cx, plan }: Attempt, { sites }: FoundLaunch, part: 'block' | 'arguments'): Surrounding[] {
  const { entry, guessesArgs } = plan;
  if (entry?.decl.kind !== 'function' || entry.kind === 'kernel') return [];
  const { decl } = entry;
  const { names, surroundings, variables } = sourcesOf(cx.unit, sites, part);
  const isAny = !names && (!!variables?.length || part === 'arguments');
  const takesArgs = entry.kind === 'main' && !guessesArgs;
  const used = isAny ? mentionedNames(decl) : names;
  const usesArgs = takesArgs && decl.params.some(({ name = '' }) => used?.has(name));
  // Nearly every program fills its data with random numbers, so those count only where they are seen to reach the launch.
  const read = isAny
    ? surroundingsOf(cx.unit, decl).filter((each) => each !== 'chance' || mayHoldChance(cx.unit, variables))
    : [];
  return [...(usesArgs ? (['arguments'] as const) : []), ...read, ...surroundings];
}

function ofHostCode(tried: Attempt, launch: Launch, call: FoundLaunch, options: RunOptions): Assumption[] {
  const { file, line, kernel } = launch;
  const ofBlock = behind(tried, call, 'block');
  const facts = { arch: tried.cx.arch, main: 'main' };
  return [...new Set([...ofBlock, ...behind(tried, call, 'arguments')])]
    .filter((each) => isOpen(each, options))
    .map((each) => {
      const [part, affects] = ofBlock.includes(each)
        ? ['block', 'counts' as const]
        : ['arguments', 'arguments' as const];
      return { file, line, affects, ...assumptionOf(each, `the ${part} of \`${kernel}\``, facts) };
    });
}

/** The first pointer among a kernel's parameters that its own text tests. */
const testedPointer = perNode(({ params, body }: FunctionDecl): string | undefined => {
  const tested = new Set<string | undefined>();
  walk(body, (node) => {
    if (node.kind === 'if' || node.kind === 'conditional') tested.add(plainName(node.condition));
    if (node.kind === 'unary' && node.op === '!') tested.add(plainName(node.operand));
    if (node.kind === 'binary' && /^([=!]=|&&|\|\|)$/.test(node.op))
      tested.add(plainName(node.left)).add(plainName(node.right));
  });
  return params.find(({ name, type }) => name && bareType(type).kind === 'pointer' && tested.has(name))?.name;
});

/** A pointer that nothing gives is taken to point somewhere. */
function ofPointers({ inputs }: Attempt, { file, line, kernel }: Launch, { decl }: FoundLaunch): Assumption[] {
  const name = inputs.some(({ assumed, value }) => assumed && value.startsWith('global_buffer')) && testedPointer(decl);
  const reason = `the counts may depend on whether \`${name}\` of \`${kernel}\` is null. Give it with --let`;
  return name ? [{ file, line, reason, affects: 'arguments' }] : [];
}

/** An `#if` on the architecture counts if it is in the kernel's code, or outside all functions, where it may define anything. */
function ofDeviceCode(
  { cx: { unit, arch } }: Attempt,
  { kernel }: Launch,
  code: DeviceCode,
  least: number,
): Assumption[] {
  const branch = unit.architectureBranches.find(
    ({ span, architecture }) =>
      architecture > least && (code.isIn(kernel, span) || !code.functions.some((fn) => encloses(fn.span, span))),
  );
  if (!branch) return [];
  const { file, line } = branch.span;
  const affects = branch.declaresShared ? undefined : 'counts';
  return [{ file, line, affects, ...assumptionOf('gpu', `the code of \`${kernel}\``, { arch, main: 'main' }) }];
}

/** Notes for each launch what it takes from the surroundings. `least` is the oldest architecture that the text compiles for. */
export function noteSurroundings(
  attempts: readonly Attempt[],
  options: RunOptions,
  code: DeviceCode,
  least: number,
): void {
  for (const tried of attempts)
    for (const [launch, call] of tried.launches)
      launch.assumptions = [
        ...(launch.assumptions ?? []),
        ...(call ? [...ofHostCode(tried, launch, call, options), ...ofPointers(tried, launch, call)] : []),
        ...(isOpen('gpu', options) ? ofDeviceCode(tried, launch, code, least) : []),
      ];
}
