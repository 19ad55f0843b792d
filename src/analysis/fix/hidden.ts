import type { Token } from '../../languages/cpp/syntax/token.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { perNode } from '../../languages/cpp/syntax/walk.ts';
import type { Declaration } from './names.ts';
import { type Source, type SourceFile, push } from './source.ts';
import { type Program, refuse } from './subject.ts';

// The syntax lacks the branches that `#if` leaves out, and text that could not be read. Another build may have them.

interface Words {
  /** The identifiers outside directives. */
  readonly code: ReadonlyMap<string, readonly Token[]>;
  /** For an identifier, the macros whose bodies have it. */
  readonly macros: ReadonlyMap<string, readonly string[]>;
}

/** Whether the last token of a directive so far is in the body of a macro, and is no parameter of it. */
function isInBody([, word, , ...rest]: readonly Token[], token: Token): boolean {
  if (word?.text !== 'define' || rest.length === 0) return false;
  const end = rest[0].text === '(' && !rest[0].spaced ? rest.findIndex(({ text }) => text === ')') : 0;
  return end >= 0 && !rest.slice(0, end).some(({ text }) => text === token.text);
}

const wordsOf = perNode(({ tokens }: SourceFile): Words => {
  const [code, macros] = [new Map<string, Token[]>(), new Map<string, string[]>()];
  let directive: Token[] | undefined;
  for (const token of tokens) {
    if (token.startsLine) directive = token.text === '#' ? [] : undefined;
    directive?.push(token);
    if (token.kind !== 'identifier') continue;
    if (directive === undefined) push(code, token.text, token);
    else if (isInBody(directive, token)) push(macros, token.text, directive[2].text);
  }
  return { code, macros };
});

const endKey = ({ file, endLine, endColumn }: Span): string => `${endLine}:${endColumn} ${file}`;

/** Where the names that the syntax has end, and those that it declares. */
const readNames = perNode((source: Source): ReadonlySet<string> => {
  const spans = source.nodes.flatMap((node) => [
    ...(node.kind === 'name' || node.kind === 'member' ? [node.span] : []),
    ...('nameSpan' in node ? [node.nameSpan] : []),
    ...(node.kind === 'function' ? node.params.map(({ span }) => span) : []),
    ...(('template' in node && node.template) || []).flatMap(({ span }) => source.tokensIn(span)),
    ...(node.kind === 'bindings' ? node.names.map(({ span }) => span) : []),
  ]);
  return new Set(spans.map(endKey));
});

function isRead(source: Source, token: Token): boolean {
  if (readNames(source).has(endKey(token)) || source.nodesFrom(token).some(({ kind }) => kind !== 'broken'))
    return true;
  // A name with template arguments ends after them, and a qualified one starts before the token.
  const { tokens } = source.file(token.file);
  const line = tokens.slice(
    source.file(token.file).tokenAt({ ...token, line: Math.max(1, token.line - 1), column: 1 }),
    source.file(token.file).tokenAt(token),
  );
  return line.some((start) =>
    source
      .nodesFrom(start)
      .some(
        (node) =>
          (node.kind === 'name' || node.kind === 'member') && node.name === token.text && encloses(node.span, token),
      ),
  );
}

/** The macros whose bodies have the name. */
export function macrosWith(source: Source, name: string): string[] {
  return [...source.texts].flatMap(([file, text]) =>
    text.includes(name) ? (wordsOf(source.file(file)).macros.get(name) ?? []) : [],
  );
}

/** A mention of the name that the syntax lacks, typed out or by way of a macro. Without `within`, anywhere. */
export function hiddenMention(source: Source, name: string, within?: Span): Token | undefined {
  const files = [...source.texts]
    .filter(([file, text]) => (within ? file === within.file : text.includes(name)))
    .map(([file]) => wordsOf(source.file(file)));
  const macros = files.flatMap((words) => words.macros.get(name) ?? []);
  const isWanted = (token: Token): boolean =>
    (token.text === name || macros.includes(token.text)) && token.kind === 'identifier';
  const tokens = within
    ? source.tokensIn(within).filter((token) => isWanted(token) && isCode(source, token))
    : files.flatMap(({ code }) => [name, ...macros].flatMap((word) => code.get(word) ?? []));
  return tokens.find((token) => !isRead(source, token) && !isPrinted(source, token));
}

function isCode(source: Source, token: Token): boolean {
  const file = source.file(token.file);
  let at = file.tokenAt(token);
  while (at > 0 && !file.tokens[at].startsLine) at--;
  return file.tokens[at].text !== '#';
}

/** Whether the token is given to CuTe's `print` or its like, which in a debug build just shows the new layout. */
function isPrinted(source: Source, token: Token): boolean {
  const file = source.file(token.file);
  let at = file.tokenAt(token);
  while (at > 0 && ![';', '{', '}'].includes(file.tokens[at - 1].text)) at--;
  const words = file.tokens.slice(at, file.tokenAt(token)).filter(({ line }) => !/^\s*#/.test(file.lineText(line)));
  return /^(cute::)?print(?!f)\w*\(/.test(words.map(({ text }) => text).join(''));
}

export function requireAllRead(
  { source }: Program,
  { name, span, scope }: Pick<Declaration, 'name' | 'span' | 'scope'>,
): void {
  const isLocal = scope && scope.kind !== 'struct' && scope.span.file === span.file;
  const token = hiddenMention(source, name, isLocal ? scope.span : undefined);
  if (token) refuse(`${source.placeOf(token)} uses \`${name}\` in code that #if leaves out, or that could not be read`);
}
