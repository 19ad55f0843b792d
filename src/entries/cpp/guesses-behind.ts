import type { Input } from '../../machine/report.ts';
import type { Launch } from '../../machine/trace.ts';
import type { FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import { type Node, mentionedNames, perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Attempt, FoundLaunch } from './attempt.ts';

const mentions = (node: object | undefined, names: ReadonlySet<string>): boolean =>
  node !== undefined && [...mentionedNames(node)].some((name) => names.has(name));

/** The variables that take their value from these names, whatever the order of the statements. */
function spread(kernel: FunctionDecl, from: readonly string[]): Set<string> {
  const names = new Set(from);
  for (let known = -1; known < names.size;) {
    known = names.size;
    walk(kernel.body, (node) => {
      if (node.kind === 'variable' && mentions(node.init, names)) names.add(node.name);
      if (node.kind === 'bindings' && mentions(node.init, names)) for (const { name } of node.names) names.add(name);
      if (node.kind === 'assign' && node.target.kind === 'name' && mentions(node.value, names))
        names.add(node.target.name);
    });
  }
  return names;
}

/**
 * Whether a kernel's arguments may decide an address in shared memory, or which threads use it. It says no only where
 * every use of shared memory is a plain subscript in the kernel itself.
 */
const dependsOnArguments = perNode((kernel: FunctionDecl): boolean => {
  const shared = new Set<string>();
  walk(
    kernel,
    (node) => void (node.kind === 'variable' && node.specifiers.includes('__shared__') && shared.add(node.name)),
  );
  const numbers = kernel.params.flatMap(({ name, type }) => (name && type.kind !== 'pointer' ? [name] : []));
  const given = spread(kernel, numbers);
  let found = false;
  const visit = (node: Node): boolean => {
    if (node.kind === 'index') {
      let array = node.object;
      while (array.kind === 'index') array = array.object;
      if (array.kind !== 'name' || !shared.has(array.name)) return true;
      found ||= mentions(node, given);
      return false;
    }
    const isGuard = node.kind === 'if' || node.kind === 'conditional';
    const leaves = isGuard && mentions(node.condition, given) && (mentions(node, shared) || hasJump(node));
    found ||= leaves || (node.kind === 'name' && shared.has(node.name));
    return true;
  };
  walk(kernel.body, visit);
  return found;
});

function hasJump(root: Node): boolean {
  let found = false;
  walk(root, ({ kind }) => void (found ||= kind === 'return' || kind === 'break' || kind === 'continue'));
  return found;
}

const isPointerOrScale = ({ value }: Input): boolean => /^(global_buffer<[^(]*>\(\)|\d*\.\d+f?)$/.test(value);

/** The guessed inputs that the counts of a launch may rest on. */
export function guessesBehind(attempt: Attempt, launch: Launch, call: FoundLaunch | undefined): Input[] {
  const { inputs, guessed, comparisons, cx } = attempt;
  const assumed = inputs.filter((input) => input.assumed && input.value !== '' && !isPointerOrScale(input));
  if (assumed.length === 0) return [];
  const shared = cx.m.trace.accesses.filter(
    ({ path, pointer }) => path.launch === launch && pointer.buffer.space === 'shared',
  );
  const isPlain = call && !dependsOnArguments(call.decl) && shared.every(({ path }) => path.name === launch.kernel);
  if (!isPlain) return assumed;
  const ofBlock = launch.blockDim.flatMap((extent) => (extent > 1 ? comparisons.guessesBehind(extent) : []));
  const isSize = (name: string): boolean =>
    guessed.some(
      (guess) =>
        guess.name === name && !guess.isConstant && !ofBlock.includes(guess) && /^(-?\d+|true|false)$/.test(guess.text),
    );
  return assumed.filter(({ name }) => !isSize(name));
}
