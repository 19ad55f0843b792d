import type { ParseOptions, SyntaxProblem } from './ast.ts';
import { conditionHolds, isDefined } from './condition.ts';
import { charge, expand, expandList, type Expansion } from './expansion.ts';
import { lex } from './lexer.ts';
import { LimitError, limits } from './limits.ts';
import { define, defineFromText } from './macro.ts';
import { predefined } from './predefined.ts';
import { copyToken, cover, errorAt, isWord, spell, warningAt, words, type Token } from './token.ts';

/** The interpreter has its own definitions of what these headers hold. */
const libraryHeader =
  /^(?:(?:cute|cutlass|thrust|cuda)\/|cuda(?:Typedefs|_(?:runtime|device_runtime|fp\d|bf16|pipeline|awbarrier|occupancy|profiler)\w*)?\.h)/;

/** A header such as `cuda_utils.h` is the user's own. */
export const isLibraryHeader = (path: string): boolean => libraryHeader.test(path);
const passedOver = words('line ident');

interface Conditional {
  readonly directive: Token;
  live: boolean;
  /** No later branch may be taken. */
  settled: boolean;
  sawElse: boolean;
}

interface OpenFile {
  readonly tokens: readonly Token[];
  readonly conditionals: Conditional[];
  at: number;
}

function headerPath(operand: readonly Token[]): string | undefined {
  if (operand[0]?.kind === 'string') return operand[0].text.slice(1, -1);
  const closing = operand.findIndex((token) => token.text === '>');
  return operand[0]?.text === '<' && closing > 1 ? spell(operand.slice(1, closing)) : undefined;
}

/** The tokens that the parser reads, ending in one of kind `end`. Each file that is read is entered in `sources`. */
export function preprocess(
  text: string,
  options: ParseOptions,
  problems: SyntaxProblem[],
  sources: Map<string, string>,
): Token[] {
  const macros = new Map(predefined);
  const state: Expansion = { macros, problems, active: new Set(), produced: 0, depth: 0, counter: 0 };
  const lexed = new Map<string, readonly Token[]>();
  const readOnce = new Set<string>();
  const files: OpenFile[] = [];
  const start = { file: options.file, line: 1, column: 1, endLine: 1, endColumn: 1 };

  function open(file: string, contents: string): readonly Token[] {
    sources.set(file, contents);
    if (contents.length > limits.sourceSize) throw new LimitError('sourceSize', { ...start, file });
    const tokens = lexed.get(file) ?? lex(contents, file, problems);
    lexed.set(file, tokens);
    files.push({ tokens, conditionals: [], at: 0 });
    return tokens;
  }

  function hasInclude(operand: readonly Token[]): boolean {
    const path = headerPath(operand);
    if (path === undefined) return false;
    // A bare name in angle brackets is a header of the standard library.
    if (isLibraryHeader(path) || (operand[0].text === '<' && /^\w+$/.test(path))) return true;
    return options.include?.(path, operand[0].file) !== undefined;
  }

  function include(directive: Token, line: readonly Token[]): void {
    const path = headerPath(line) ?? headerPath(expandList(state, line));
    const span = cover(directive, line.at(-1));
    // A macro that is left over comes from an unread header, and names another.
    if (path === undefined && line[0]?.kind === 'identifier') return;
    if (path === undefined) return void problems.push(errorAt(span, '#include needs a "file" or a <file>.'));
    const found = isLibraryHeader(path) ? undefined : options.include?.(path, directive.file);
    if (!found && line[0]?.kind === 'string' && !isLibraryHeader(path)) {
      const message = `"${path}" was not found, so what it declares is unknown. Drop it on the app, or give its folder with -I.`;
      problems.push({ severity: 'info', span, message });
    }
    if (!found || readOnce.has(found.file)) return;
    if (files.length > limits.includeDepth) throw new LimitError('includeDepth', span);
    charge(state, open(found.file, found.text).length, span);
  }

  function test(directive: Token, line: readonly Token[]): boolean {
    if (!directive.text.endsWith('def')) return conditionHolds(state, directive, line, hasInclude);
    if (line[0] && isWord(line[0])) return isDefined(state, line[0].text) !== directive.text.endsWith('ndef');
    problems.push(errorAt(directive, `#${directive.text} needs the name of a macro.`));
    return false;
  }

  /** Returns whether the directive was a conditional one. */
  function branch(conditionals: Conditional[], directive: Token, line: readonly Token[]): boolean {
    const name = directive.text;
    const inner = conditionals.at(-1);
    if (/^if(n?def)?$/.test(name)) {
      const reached = inner?.live ?? true;
      const live = reached && test(directive, line);
      conditionals.push({ directive, live, settled: live || !reached, sawElse: false });
    } else if (!/^(elif(n?def)?|else|endif)$/.test(name)) {
      return false;
    } else if (!inner) {
      problems.push(errorAt(directive, `This #${name} has no #if before it.`));
    } else if (name === 'endif') {
      conditionals.pop();
    } else {
      if (inner.sawElse) problems.push(errorAt(directive, `This #${name} comes after the #else of its #if.`));
      inner.sawElse ||= name === 'else';
      inner.live = !inner.settled && (name === 'else' || test(directive, line));
      inner.settled ||= inner.live;
    }
    return true;
  }

  function obey(directive: Token, line: readonly Token[]): void {
    const name = directive.text;
    if (name === 'define') {
      const problem = define(macros, line, directive);
      if (problem) problems.push(problem);
    } else if (name === 'undef') {
      macros.delete(line[0]?.text ?? '');
    } else if (name === 'include' || name === 'include_next') {
      include(directive, line);
    } else if (name === 'pragma') {
      if (line[0]?.text === 'once') readOnce.add(directive.file);
    } else if (name === 'error' || name === 'warning') {
      const report = name === 'error' ? errorAt : warningAt;
      problems.push(report(cover(directive, line.at(-1)), `#${name} ${spell(line)}`.trim()));
    } else if (!passedOver.has(name) && directive.kind !== 'number') {
      problems.push(errorAt(directive, `#${name} is not a preprocessor directive.`));
    }
  }

  function next(): Token | undefined {
    while (files.length > 0) {
      const file = files[files.length - 1];
      const { tokens, conditionals } = file;
      const token = tokens[file.at++];
      const live = conditionals.length === 0 || conditionals[conditionals.length - 1].live;
      if (token.kind === 'end') {
        for (const { directive } of conditionals) {
          problems.push(errorAt(directive, `This #${directive.text} has no #endif.`));
        }
        files.pop();
      } else if (token.startsLine && token.text === '#') {
        const from = file.at;
        while (!tokens[file.at].startsLine) file.at++;
        const line = tokens.slice(from + 1, file.at);
        if (file.at > from && !branch(conditionals, tokens[from], line) && live) obey(tokens[from], line);
      } else if (live) {
        return token;
      }
    }
    return undefined;
  }

  const main = open(options.file, text);
  charge(state, main.length, start);
  for (const definition of options.defines) {
    const problem = defineFromText(macros, definition);
    if (problem) problems.push(errorAt(start, `In the definition '${definition}': ${problem.message}`));
  }
  const output = expand(state, next);
  output.push(copyToken(main[main.length - 1], { indent: 0 }));
  return output;
}
