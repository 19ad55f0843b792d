import type { FunctionDecl } from '../../languages/cpp/syntax/ast.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { type SourceFile, normalised } from '../../machine/include.ts';
import { hiddenMention, macrosWith } from './hidden.ts';
import { isKernel } from './names.ts';
import { push, startsBefore } from './source.ts';
import { type Program, refuse } from './subject.ts';

// A helper may be edited only if all its calls are known. One in a header may have more in the project's other sources.

const INCLUDE = /#\s*include\s*(?:(["<])([^">\n]+)|\w)/g;
const UNLINKED = /^(static|inline|constexpr|__inline__|__forceinline__)$/;

const baseName = (path: string): string => path.replace(/.*[\\/]/, '');

/** Whether the program has no way to the function but the calls that `callsOf` gives. */
export function isOnlyCalled({ source, names }: Program, fn: FunctionDecl): boolean {
  const lambda = source.parentOf(fn)?.kind === 'lambda' ? source.ancestorsOf(fn).at(1) : undefined;
  const held = lambda?.kind === 'variable' ? lambda : undefined;
  const mentions = held ? (names.at(held)?.uses ?? []) : names.mentionsOf(fn.name);
  return mentions.every((mention) => names.isCallee(mention)) && !hiddenMention(source, (held ?? fn).name);
}

/** For a file, itself and all that may include it. Without the build's -I, a path may mean any file of that name. */
function includersAmong(files: readonly SourceFile[]): (file: string) => Set<string> {
  const [byName, includers] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const { file } of files) push(byName, baseName(file), file);
  for (const { file, text } of files) {
    for (const [, quote, path] of text.matchAll(INCLUDE)) {
      const named = path ? (byName.get(baseName(path)) ?? []) : files.map((each) => each.file);
      const beside = named.filter((each) => quote === '"' && normalised(each) === normalised(`${file}/../${path}`));
      for (const included of beside.length > 0 ? beside : named) push(includers, included, file);
    }
  }
  return (file) => {
    const reached = new Set([file]);
    for (const each of reached) for (const includer of includers.get(each) ?? []) reached.add(includer);
    return reached;
  };
}

/** A function of the array's own file is looked for only in the sources that include that file, if any can be read. */
function whyCalledElsewhere({ source, projectOf }: Program, fn: FunctionDecl, isHome: boolean): string | undefined {
  const helper = `\`${fn.name}\` in ${baseName(fn.span.file)} would have to change`;
  const files = /^\w+$/.test(fn.name) ? projectOf(fn.span.file) : undefined;
  if (!files) return isHome ? undefined : `${helper}, and the project could not be searched for its other callers`;
  const words = new Set([fn.name]);
  for (const word of words) for (const macro of macrosWith(source, word)) words.add(macro);
  const mention = new RegExp(`\\b(${[...words].join('|')})\\b`);
  const others = files.filter(({ file, text }) => !source.texts.has(file) && mention.test(text.replace(INCLUDE, '')));
  if (others.length === 0) return undefined;
  const head = source.tokensIn(fn.span).filter((token) => startsBefore(token, fn.nameSpan));
  const isLinked = !isHome && !fn.template && !head.some(({ text }) => UNLINKED.test(text));
  const includersOf = includersAmong(files);
  const builds = includersOf(fn.span.file);
  const caller = others.find(({ file }) => isLinked || [...includersOf(file)].some((each) => builds.has(each)));
  return caller && `${helper}, and ${caller.file} may call it too`;
}

/** Why code at the node may not change for an array of the file `home`: a function on the way there has other callers. */
export function whyNotEditable(program: Program, node: Node, home: string): string | undefined {
  const { source, names } = program;
  const start = node.kind === 'function' ? (source.functionOf(node) ?? node) : source.functionOf(node);
  if (!start)
    return node.span.file === home ? undefined : `it is also used in another file (${source.placeOf(node.span)})`;
  const reached = new Set([start]);
  for (const fn of reached) {
    if (isKernel(fn)) continue;
    const why = whyCalledElsewhere(program, fn, fn.span.file === home);
    if (why) return why;
    for (const call of names.callsOf(fn)) reached.add(source.functionOf(call) ?? fn);
  }
  return undefined;
}

export function requireEditable(program: Program, node: Node, home: string): void {
  const why = whyNotEditable(program, node, home);
  if (why) refuse(why);
}
