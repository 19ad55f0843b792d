import type { Span } from '../../../machine/span.ts';
import type { SyntaxProblem } from './ast.ts';
import { lex } from './lexer.ts';
import { LimitError, limits } from './limits.ts';
import type { Macro, Macros } from './macro.ts';
import { copyToken, cover, errorAt, isWord, quote, spell, type Token } from './token.ts';

export interface Expansion {
  readonly macros: Macros;
  readonly problems: SyntaxProblem[];
  /** The macros whose replacements are being read. */
  readonly active: Set<Macro>;
  produced: number;
  depth: number;
  counter: number;
}

type Source = () => Token | undefined;

interface Use {
  readonly macro: Macro;
  readonly name: Token;
  readonly span: Span;
  readonly args: readonly (readonly Token[])[];
  readonly expandedArgs: (readonly Token[] | undefined)[];
}

export function newExpansion(macros: Macros, problems: SyntaxProblem[] = []): Expansion {
  return { macros, problems, active: new Set(), produced: 0, depth: 0, counter: 0 };
}

export function charge(state: Expansion, tokens: number, at: Span): void {
  state.produced += tokens;
  if (state.produced > limits.expansion) throw new LimitError('expansion', cover(at));
}

export function expandList(state: Expansion, tokens: readonly Token[]): Token[] {
  let at = 0;
  return expand(state, () => tokens[at++]);
}

/** Pulls its tokens one at a time, so that a directive takes effect where it stands, even in a macro's arguments. */
export function expand(state: Expansion, source: Source): Token[] {
  const output: Token[] = [];
  const pending: { readonly macro?: Macro; readonly tokens: readonly Token[]; at: number }[] = [];
  let lineOpener: Token | undefined;

  function next(): Token | undefined {
    while (pending.length > 0) {
      const top = pending[pending.length - 1];
      if (top.at < top.tokens.length) return top.tokens[top.at++];
      if (top.macro) state.active.delete(top.macro);
      pending.pop();
    }
    return source();
  }

  function emit(token: Token): void {
    output.push(lineOpener ? copyToken(token, { startsLine: true, indent: lineOpener.indent }) : token);
    lineOpener = undefined;
  }

  function readUse(macro: Macro, name: Token): Use | undefined {
    if (!macro.params) return { macro, name, span: name, args: [], expandedArgs: [] };
    const opening = next();
    const read = opening ? [opening] : [];
    const use = opening?.text === '(' ? readArguments(state, macro, name, next, read) : undefined;
    if (!use) pending.push({ tokens: read, at: 0 });
    return use;
  }

  for (let token = next(); token; token = next()) {
    const macro = isWord(token) && !token.painted && !isQueried(output) ? state.macros.get(token.text) : undefined;
    if (!macro) {
      emit(builtIn(state, token));
    } else if (state.active.has(macro)) {
      emit(copyToken(token, { painted: true }));
    } else {
      const use = readUse(macro, token);
      if (!use) {
        emit(token);
        continue;
      }
      const tokens = substitute(state, use, macro.body);
      if (tokens.length > 0) tokens[0] = copyToken(tokens[0], { spaced: token.spaced });
      if (token.startsLine) lineOpener = token;
      state.active.add(macro);
      pending.push({ macro, tokens, at: 0 });
    }
  }
  return output;
}

/** Whether the next word is the operand of a `defined`, which a macro's body may bring into an `#if`. */
function isQueried(output: readonly Token[]): boolean {
  const last = output.length - 1;
  if (last < 0) return false;
  return output[last > 0 && output[last].text === '(' ? last - 1 : last].text === 'defined';
}

function builtIn(state: Expansion, token: Token): Token {
  if (token.kind !== 'identifier' || token.text[0] !== '_') return token;
  if (token.text === '__LINE__') return copyToken(token, { kind: 'number', text: String(token.line) });
  if (token.text === '__COUNTER__') return copyToken(token, { kind: 'number', text: String(state.counter++) });
  return token.text === '__FILE__' ? stringToken(token, token.file) : token;
}

function stringToken(place: Token, value: string): Token {
  return copyToken(place, { kind: 'string', text: `"${value.replace(/["\\]/g, '\\$&')}"` });
}

/** Leaves every token that it takes in `read`. A use that is never closed is left for the parser to report. */
function readArguments(state: Expansion, macro: Macro, name: Token, next: Source, read: Token[]): Use | undefined {
  const count = macro.params?.size ?? 0;
  const args: Token[][] = [[]];
  let depth = 0;
  for (let token = next(); token; token = next()) {
    charge(state, 1, name);
    read.push(token);
    if (token.text === ')' && depth === 0) {
      const given = count === 0 && args.length === 1 && args[0].length === 0 ? 0 : args.length;
      if (given === count || (macro.variadic && given === count - 1)) {
        return { macro, name, span: cover(name, token), args, expandedArgs: [] };
      }
      const wanted = macro.variadic ? `at least ${count - 1}` : count;
      const message = `The macro ${quote(name)} takes ${wanted} argument(s), but is given ${given}.`;
      state.problems.push(errorAt(cover(name, token), message));
      return undefined;
    }
    if (token.text === '(') depth++;
    if (token.text === ')') depth--;
    if (token.text === ',' && depth === 0 && !(macro.variadic && args.length === count)) args.push([]);
    else args[args.length - 1].push(token);
  }
  return undefined;
}

function closingParenthesis(body: readonly Token[], opening: number): number {
  let depth = 0;
  for (let at = opening; at < body.length; at++) {
    if (body[at].text === '(') depth++;
    if (body[at].text === ')' && --depth === 0) return at;
  }
  return body.length;
}

function substitute(state: Expansion, use: Use, body: readonly Token[]): Token[] {
  if (++state.depth > limits.nesting) throw new LimitError('nesting', cover(use.span));
  const { params, variadic } = use.macro;
  const rest = variadic && params ? params.size - 1 : -1;
  const position = (token: Token | undefined): number => params?.get(token?.text ?? '') ?? -1;
  const raw = (index: number): readonly Token[] => use.args[index] ?? [];
  const expanded = (index: number): readonly Token[] => (use.expandedArgs[index] ??= expandList(state, raw(index)));
  const placed = (token: Token): Token => copyToken(token, { startsLine: false, indent: use.name.indent }, use.span);
  const output: Token[] = [];
  let pasting = false;
  let leftIsEmpty = true;

  for (let at = 0; at < body.length; at++) {
    const token = body[at];
    if (token.text === '##') {
      pasting = true;
      continue;
    }
    const index = position(token);
    let piece: readonly Token[];
    if (token.text === '#' && position(body[at + 1]) >= 0) {
      const text = spell(raw(position(body[++at])));
      charge(state, text.length, use.span);
      piece = [stringToken(placed(token), text)];
    } else if (token.text === '__VA_OPT__' && variadic) {
      const closing = closingParenthesis(body, at + 1);
      piece = expanded(rest).length > 0 ? substitute(state, use, body.slice(at + 2, closing)) : [];
      at = closing;
    } else if (index < 0) {
      piece = [placed(token)];
    } else if (pasting && index === rest && body[at - 2]?.text === ',') {
      // GNU's `, ##__VA_ARGS__` pastes nothing: it drops the comma when there are no arguments.
      piece = raw(index);
      if (piece.length === 0) output.pop();
      pasting = false;
    } else {
      piece = pasting || body[at + 1]?.text === '##' ? raw(index) : expanded(index);
    }
    charge(state, piece.length + 1, use.span);
    piece.forEach((part, i) => {
      const left = i === 0 && pasting && !leftIsEmpty ? output.pop() : undefined;
      if (left) output.push(...paste(state, use, left, part));
      else output.push(i === 0 && index >= 0 ? copyToken(part, { spaced: token.spaced }) : part);
    });
    leftIsEmpty = piece.length === 0 && (!pasting || leftIsEmpty);
    pasting = false;
  }
  state.depth--;
  return output;
}

function paste(state: Expansion, use: Use, left: Token, right: Token): Token[] {
  const text = left.text + right.text;
  charge(state, text.length, use.span);
  const tokens = lex(text, '', []);
  if (tokens.length !== 2) return [left, copyToken(right, { spaced: false })];
  return [copyToken(left, { kind: tokens[0].kind, text: tokens[0].text, painted: false }, use.span)];
}
