import { architectureOf } from './architecture.ts';
import type { ArchitectureBranch, DoubtfulBranch, ParseOptions, SyntaxProblem, TranslationUnit } from './ast.ts';
import { packedTokens } from './decoration.ts';
import { Dependency } from './dependency.ts';
import { Directives, type Preprocessing } from './directives.ts';
import { charge, expand, newExpansion } from './expansion.ts';
import { lex } from './lexer.ts';
import { LimitError, limits } from './limits.ts';
import { defineFromText } from './macro.ts';
import { predefined } from './predefined.ts';
import { type Token, copyToken, cover, errorAt } from './token.ts';

/** These are the libraries' headers, and never the program's own. */
const libraryHeader =
  /^(?:(?:cute|cutlass|thrust|cuda)\/|cuda(?:Typedefs|_(?:runtime|device_runtime|fp\d|bf16|pipeline|awbarrier|occupancy|profiler)\w*)?\.h)/;

const C_HEADER =
  /^(assert|ctype|errno|float|limits|math|std(arg|bool|def|int|io|lib)|string|time|device_launch_parameters)\.h$/;

/** A header such as `cuda_utils.h` is the user's own. */
export const isLibraryHeader = (path: string): boolean => libraryHeader.test(path);

interface OpenFile {
  readonly tokens: readonly Token[];
  readonly directives: Directives;
  at: number;
}

/** What the text needs in order to be read whole. */
export type Needs = Pick<
  TranslationUnit,
  'architecture' | 'leftOutBelow' | 'doubtfulBranches' | 'architectureBranches' | 'macros'
>;

const HARMLESS_CALL = /^(if|for|while|switch|sizeof|printf|assert|static_assert)$/;

/** The tokens that give a name or a function its value, and the PTX that uses shared memory. */
const MAY_DEFINE = /^([-+*/^|&]?=|define|typedef|return|__shared__|".*\.shared\b.*)$/;

/** Whether this token starts a subscript or a call. */
const mayAccess = ({ kind, text }: Token, next: Token): boolean =>
  kind === 'identifier' && !HARMLESS_CALL.test(text) && (next.text === '[' || next.text === '(');

/** The tokens that the parser reads, ending in one of kind `end`. Each file that is read is entered in `sources`. */
export function preprocess(
  text: string,
  options: ParseOptions,
  problems: SyntaxProblem[],
  sources: Map<string, string>,
): { readonly tokens: Token[]; readonly dependency: Dependency } & Needs {
  const lexed = new Map<string, readonly Token[]>();
  const files: OpenFile[] = [];
  const unset: Token[] = [];
  const start = { file: options.file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  const state: Preprocessing = {
    ...newExpansion(new Map(predefined), problems),
    readOnce: new Set(),
    packing: [],
    unset,
    // A bare name in angle brackets is a header of the standard library.
    hasInclude: (path, isAngled, from) =>
      isLibraryHeader(path) ||
      (isAngled && /^\w+$/.test(path)) ||
      (options.library.macrosOf?.(path) ?? options.include?.(path, from)) !== undefined,
    include(path, isAngled, span) {
      defineAssert(/^(cassert|assert\.h)$/.test(path));
      const builtIn = options.library.macrosOf?.(path);
      builtIn?.forEach((macro, name) => state.macros.set(name, macro));
      if (dependency.include(path, span)) return;
      if (isLibraryHeader(path) || (builtIn && isAngled)) return;
      const found = options.include?.(path, span.file);
      if (!found && !builtIn && !isAngled && !C_HEADER.test(path)) {
        const message = `"${path}" was not found, so what it declares is unknown. Drop it on the app, or give its folder with -I.`;
        problems.push({ severity: 'info', span, message });
        state.missingHeader ??= path;
      }
      if (!found || state.readOnce.has(found.file)) return;
      if (files.length > limits.includeDepth) throw new LimitError('includeDepth', span);
      charge(state, open(found.file, found.text).length, span);
    },
  };

  const dependency = new Dependency(state, options);

  /** Any library's header may include <assert.h>, which looks at NDEBUG anew each time. */
  function defineAssert(isSure: boolean): void {
    if (state.macros.has('NDEBUG')) defineFromText(state.macros, 'assert(...) ((void)0)');
    else if (isSure) state.macros.delete('assert');
  }

  function open(file: string, contents: string): readonly Token[] {
    sources.set(file, contents);
    if (contents.length > limits.sourceSize) throw new LimitError('sourceSize', { ...start, file });
    const tokens = lexed.get(file) ?? lex(contents, file, problems);
    lexed.set(file, tokens);
    files.push({ tokens, directives: new Directives(state), at: 0 });
    return tokens;
  }

  let inserted: Token[] = [];
  let architecture = 0;
  const leftOutBelow = new Set<number>();
  const doubtful = new Set<DoubtfulBranch>();

  const choices = new Set<ArchitectureBranch>();

  function leaveOut(token: Token, following: Token, directives: Directives): void {
    const { choice, doubt, architectureWanted } = directives;
    const isAccess = mayAccess(token, following);
    if (choice && (isAccess || MAY_DEFINE.test(token.text))) choices.add(choice);
    if (choice && token.text === '__shared__') choice.declaresShared = true;
    if (token.text === '__shared__' || architectureOf(token) > 0)
      architecture = Math.max(architecture, architectureWanted);
    else if (token.text === ';') leftOutBelow.add(architectureWanted);
    else if (doubt && (token.text === 'asm' || isAccess)) doubtful.add(doubt);
  }

  function next(): Token | undefined {
    if (inserted.length > 0) return inserted.shift();
    while (files.length > 0) {
      const file = files[files.length - 1];
      const { tokens, directives } = file;
      const token = tokens[file.at++];
      if (token.kind === 'end') {
        directives.end();
        files.pop();
      } else if (token.startsLine && token.text === '#') {
        const from = file.at;
        while (!tokens[file.at].startsLine) file.at++;
        if (!directives.live && tokens[from].text === 'define') leaveOut(tokens[from], token, directives);
        if (file.at > from) directives.take(tokens[from], tokens.slice(from + 1, file.at));
      } else if (directives.live) {
        if (token.text === '__CUDA_ARCH__') choices.add({ span: cover(token), architecture: Infinity });
        const bytes = state.packing.length > 0 && state.packing[state.packing.length - 1];
        const opensStruct = bytes && /^(struct|class|union)$/.test(token.text) && tokens[file.at - 2]?.text !== 'enum';
        if (opensStruct && /^[{:]$/.test(tokens[file.at + Number(tokens[file.at].text !== '{')]?.text ?? ''))
          inserted = packedTokens(token, bytes);
        return token;
      } else {
        leaveOut(token, tokens[file.at], directives);
      }
    }
    return undefined;
  }

  const main = open(options.file, text);
  charge(state, main.length, start);
  for (const definition of options.defines) {
    const problem = defineFromText(state.macros, definition);
    if (problem) problems.push(errorAt(start, `In the definition '${definition}': ${problem.message}`));
  }
  defineAssert(false);
  const output = expand(state, next);
  output.push(copyToken(main[main.length - 1], { indent: 0 }));
  for (const token of output) architecture = Math.max(architecture, architectureOf(token));
  return {
    tokens: output,
    dependency,
    architecture,
    leftOutBelow,
    doubtfulBranches: [...doubtful],
    architectureBranches: [...choices],
    macros: { defined: state.macros, unset },
  };
}
