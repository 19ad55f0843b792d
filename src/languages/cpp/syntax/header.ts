import { Directives, type Preprocessing } from './directives.ts';
import { expandList, newExpansion } from './expansion.ts';
import { lex } from './lexer.ts';
import { type Macros, layered } from './macro.ts';
import { type Outlined, outline } from './outline.ts';
import { spell } from './token.ts';

// A library's header is not parsed as a whole. Its directives are obeyed, and its declarations are only listed.

export interface HeaderDeclaration extends Outlined {
  /** The macros that the header saw, those that it later undefines among them. */
  readonly macros: Macros;
}

const DIRECTIVE = /^[ \t]*#(?:\/\*[^]*?\*\/|\\\r?\n|.)*|\/\/.*|\/\*[^]*?\*\//gm;

const lineBreaks = (text: string): string => text.replace(/.+/g, '');

/** The text that is compiled, with every line in its place. */
function liveText(state: Preprocessing, file: string, text: string, macros: Macros): string {
  if (!text.includes('#')) return text;
  const directives = new Directives(state);
  let [live, from] = ['', 0];
  for (const { 0: found, index } of text.matchAll(DIRECTIVE)) {
    if (found[0] === '/') continue;
    const before = text.slice(from, index);
    live += (directives.live ? before : lineBreaks(before)) + lineBreaks(found);
    from = index + found.length;
    if (/^\s*#\s*pragma\s+(unroll|nv_diag|GCC)/.test(found)) continue;
    const [, directive, ...line] = lex(found, file, []).slice(0, -1);
    const undefines = directives.live && directive?.text === 'undef' && state.macros.get(line[0]?.text);
    if (undefines) macros.set(line[0].text, undefines);
    if (directive) directives.take(directive, line);
  }
  return live + text.slice(from);
}

export function readHeader(state: Preprocessing, file: string, text: string): HeaderDeclaration[] {
  const macros = layered(state.macros, new Map());
  const view = {
    takesArguments: (word: string) => macros.get(word)?.params !== undefined,
    expand: (use: string) => spell(expandList(newExpansion(macros), lex(use, file, []).slice(0, -1))),
  };
  return outline(liveText(state, file, text, macros), file, view).map((each) => ({ ...each, macros }));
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
