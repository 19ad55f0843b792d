import { Directives, type Preprocessing } from './directives.ts';
import { expandList, newExpansion } from './expansion.ts';
import { lex } from './lexer.ts';
import { type Macros, layered } from './macro.ts';
import { type Outlined, outline } from './outline.ts';
import { type Token, spell } from './token.ts';

// A library's header is not parsed as a whole. Its directives are obeyed, and its declarations are only listed.

export interface HeaderDeclaration extends Outlined {
  /** The macros that the header saw, those that it later undefines among them. */
  readonly macros: Macros;
  /** The path by which its header is included. */
  readonly header: string;
}

const DIRECTIVE = /^[ \t]*#(?:\/\*[^]*?\*\/|\\\r?\n|.)*|\/\/.*|\/\*[^]*?\*\//gm;

const lineBreaks = (text: string): string => text.replace(/.+/g, '');

/** The text up to a directive, and the directive's tokens after its `#`. */
interface Piece {
  readonly text: string;
  readonly breaks: string;
  readonly directive: readonly Token[];
}

function piecesOf(file: string, text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: found, index } of text.includes('#') ? text.matchAll(DIRECTIVE) : []) {
    if (found[0] === '/') continue;
    const directive = /^\s*#\s*pragma\s+(?!once|pack)/.test(found) ? [] : lex(found, file, []).slice(1, -1);
    pieces.push({ text: text.slice(from, index), breaks: lineBreaks(found), directive });
    from = index + found.length;
  }
  return [...pieces, { text: text.slice(from), breaks: '', directive: [] }];
}

/** A header's text, which may be read for many programs. It is outlined anew only if other parts of it are compiled. */
export class Header {
  private readonly pieces: readonly Piece[];
  private last: { readonly live: string; readonly declarations: HeaderDeclaration[] } | undefined = undefined;

  constructor(
    readonly file: string,
    readonly text: string,
    /** The path by which it is included. */
    readonly path: string,
  ) {
    this.pieces = piecesOf(file, text);
  }

  /** Obeys its directives, but for those that define a macro of `fixed`. */
  read(state: Preprocessing, fixed?: Pick<Macros, 'has'>): HeaderDeclaration[] {
    const { file, path } = this;
    const macros = layered(state.macros, new Map());
    const directives = new Directives(state);
    const isLive = this.pieces.map(({ directive: [word, ...line] }) => {
      const { live } = directives;
      const name = line[0]?.text ?? '';
      const undefines = live && word?.text === 'undef' && state.macros.get(name);
      if (undefines) macros.set(name, undefines);
      if (word && !(/^(define|undef)$/.test(word.text) && fixed?.has(name))) directives.take(word, line);
      return live;
    });
    const live = isLive.map(Number).join('');
    if (this.last?.live === live) return this.last.declarations;
    const text = this.pieces
      .map((piece, i) => (isLive[i] ? piece.text : lineBreaks(piece.text)) + piece.breaks)
      .join('');
    const view = {
      takesArguments: (word: string) => macros.get(word)?.params !== undefined,
      expand: (use: string) => spell(expandList(newExpansion(macros), lex(use, file, []).slice(0, -1))),
    };
    this.last = {
      live,
      declarations: outline(text, file, view).map((each) => Object.assign(each, { macros, header: path })),
    };
    return this.last.declarations;
  }
}

/** The declarations of one namespace. */
export interface NamespaceOutline {
  readonly names: Map<string, HeaderDeclaration[]>;
  readonly inner: Set<string>;
  readonly directives: HeaderDeclaration[];
}

function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** The declarations of some headers, by namespace and by name. */
export class HeaderIndex {
  readonly namespaces = new Map<string, NamespaceOutline>();
  /** By the name alone, whatever its namespace. */
  readonly declarations = new Map<string, HeaderDeclaration[]>();

  add(declaration: HeaderDeclaration): void {
    const { names, directives } = this.namespace(declaration.path);
    if (declaration.kind === 'directive') return void directives.push(declaration);
    for (const name of declaration.names) {
      append(names, name, declaration);
      append(this.declarations, name, declaration);
    }
  }

  private namespace(path: string): NamespaceOutline {
    let found = this.namespaces.get(path);
    if (found) return found;
    this.namespaces.set(path, (found = { names: new Map(), inner: new Set(), directives: [] }));
    const steps = path.split('::');
    if (path !== '') this.namespace(steps.slice(0, -1).join('::')).inner.add(steps[steps.length - 1]);
    return found;
  }
}
