// Finds the declarations of a header without parsing them, so that only those which a run names need be parsed.

/** A piece of a file, with the place where it begins. */
export interface Excerpt {
  readonly text: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** One declaration at the level of a namespace. */
export interface Outlined extends Excerpt {
  /** The namespaces around it, as `a::b`. */
  readonly path: string;
  readonly names: readonly string[];
  /** `directive` is `using namespace`, and `value` is a variable or an enumerator. */
  readonly kind: 'type' | 'function' | 'value' | 'concept' | 'using' | 'directive';
  readonly template: boolean;
  /** Where in the text the `{` of a class template's specialization stands. */
  readonly bodyAt?: number;
}

export interface MacroView {
  /** Whether the word is a macro that takes arguments. */
  takesArguments(word: string): boolean;
  expand(text: string): string;
}

const OPAQUE = String.raw`\/\/.*|\/\*[^]*?\*\/|"(?:\\[^]|[^"\\\n])*"|'(?:\\.[^'\n]{0,3}|[^'\\\n])'`;
const WORD = new RegExp(String.raw`${OPAQUE}|operator\b\s*(?:\(\s*\)|""\s*\w+|[^\w\s(]+)|\w+|::|->|<<|[<>=!]=|\S`, 'g');
const BRACKET = new RegExp(String.raw`${OPAQUE}|[{}()]`, 'g');

/** Words before a `(` that name no function. */
const ATTRIBUTE =
  /^(decltype|alignas|sizeof|noexcept|requires|__attribute__|__align__|__launch_bounds__|__cluster_dims__|__maxnreg__|__declspec)$/;

class Reader {
  at = 0;
  /** Where the word that was read last begins. */
  start = 0;

  constructor(readonly text: string) {}

  /** Empty at the end of the text. */
  next(): string {
    for (;;) {
      WORD.lastIndex = this.at;
      const found = WORD.exec(this.text);
      this.start = found?.index ?? this.text.length;
      this.at = found ? WORD.lastIndex : this.text.length;
      if (!found || found[0][0] !== '/' || found[0].length === 1) return found?.[0] ?? '';
    }
  }

  peek(): string {
    const { at, start } = this;
    const word = this.next();
    Object.assign(this, { at, start });
    return word;
  }

  /** After an opening bracket. */
  skipGroup(): void {
    BRACKET.lastIndex = this.at;
    for (let depth = 1; depth > 0;) {
      const found = BRACKET.exec(this.text)?.[0];
      if (found === undefined) return void (this.at = this.text.length);
      if (found === '{' || found === '(') depth++;
      else if (found === '}' || found === ')') depth--;
    }
    this.at = BRACKET.lastIndex;
  }

  /** After a `<`. One that has a space on each side compares. */
  skipAngles(): void {
    for (let depth = 1, word = '<'; depth > 0 && word !== '' && this.peek() !== ';';) {
      const previous = word;
      word = this.next();
      if (word === '(' || word === '{') this.skipGroup();
      else if (word === '>') depth--;
      else if (word === '<' && (previous === 'template' || this.text[this.start - 1] + this.text[this.at] !== '  '))
        depth++;
    }
  }
}

function enumerators(body: string): string[] {
  const names: string[] = [];
  const reader = new Reader(body);
  for (let previous = ',', word = reader.next(); word; previous = word, word = reader.next()) {
    if (word === '(') reader.skipGroup();
    else if (previous === ',' && /^[A-Za-z_]/.test(word)) names.push(word);
  }
  return names;
}

type Head = Pick<Outlined, 'names' | 'kind' | 'template' | 'bodyAt'>;

/** Reads one declaration, whose first word has been read. */
function declaration(reader: Reader, first: string, macros: MacroView): Head {
  const names: string[] = [];
  const { start } = reader;
  let kind: Head['kind'] = 'value';
  let isSpecialized = false;
  let bodyAt: number | undefined;
  let [template, settled, introducer, name, owner] = [false, false, '', '', ''];
  for (let previous = '', word = first; word; previous = word, word = reader.next()) {
    if (word === '(' && !settled && (ATTRIBUTE.test(previous) || macros.takesArguments(previous))) {
      reader.skipGroup();
    } else if (word === '(' && !settled && reader.peek() === '*') {
      reader.next();
    } else if (word === '<' && !settled) {
      template ||= previous === 'template';
      isSpecialized ||= kind === 'type' && previous === name && /^(struct|class)$/.test(introducer);
      reader.skipAngles();
    } else if (word === '[' && !settled && reader.peek() === '[') {
      while (!/^\]?$/.test(reader.next()));
      reader.next();
    } else if (/^[({;=[:,)]$/.test(word)) {
      const isFunction: boolean = word === '(' && !settled && kind !== 'using' && introducer !== 'typedef';
      const isTypedefBody = word === '{' && introducer === 'typedef';
      // A method that is defined outside its struct goes with that struct.
      if (!settled && name) names.push((isFunction || kind === 'value') && owner ? owner : name);
      if (isFunction) kind = 'function';
      if (word === '=' && kind === 'using') kind = 'type';
      settled =
        !isTypedefBody &&
        (word !== ',' || kind === 'function' || introducer === 'using' || template || previous.endsWith('>'));
      name = owner = '';
      const from = reader.at;
      if (word === '{' && isSpecialized) bodyAt ??= reader.start - start;
      if (word === '(' || word === '{') reader.skipGroup();
      if (word === '{' && introducer === 'enum') names.push(...enumerators(reader.text.slice(from, reader.at)));
      if (word === ';' || (word === '{' && kind === 'function' && !/^[,{]$/.test(reader.peek()))) break;
    } else if (!settled && /^(struct|class|union|enum|typedef|using|concept|namespace)$/.test(word)) {
      introducer = introducer === 'enum' && word !== 'typedef' ? 'scoped' : introducer || word;
      kind = word === 'namespace' ? 'directive' : word === 'using' || word === 'concept' ? word : 'type';
    } else if (
      !settled &&
      /^[A-Za-z_]/.test(word) &&
      word !== 'final' &&
      !(reader.peek() === '(' && (ATTRIBUTE.test(word) || macros.takesArguments(word)))
    ) {
      owner = previous === '::' ? name : '';
      name = word.replace(/\s/g, '');
    }
  }
  return { names, kind, template, bodyAt };
}

const OPENING = /^(?:(inline\s+)?namespace\b\s*([\w:]*)\s*(?:\/\/.*\s*)*|extern\s*"C"\s*)\{/;

/** The text has no directives left. */
export function outline(text: string, file: string, macros: MacroView, outer = ''): Outlined[] {
  const found: Outlined[] = [];
  const reader = new Reader(text);
  const paths = [outer];
  let [line, lineStart] = [1, 0];
  for (let word = reader.next(); word; word = reader.next()) {
    const { start } = reader;
    const path = paths[paths.length - 1];
    for (let end = text.indexOf('\n', lineStart); end >= 0 && end < start; end = text.indexOf('\n', lineStart)) {
      line++;
      lineStart = end + 1;
    }
    const mayOpen = word === 'namespace' || word === 'inline' || word === 'extern';
    const opening = mayOpen && OPENING.exec(text.slice(start, start + 200));
    if (opening) {
      paths.push([path, !opening[1] && opening[2]].filter(Boolean).join('::'));
      reader.at = start + opening[0].length;
    } else if (word === '}') {
      if (paths.length > 1) paths.pop();
    } else if (macros.takesArguments(word) && reader.peek() === '(') {
      reader.next();
      reader.skipGroup();
      const expanded = macros.expand(text.slice(start, reader.at));
      found.push(
        ...outline(expanded, file, { ...macros, takesArguments: () => false }, path).map((each) =>
          Object.assign(each, { line }),
        ),
      );
    } else if (word !== ';') {
      const { names, kind: own, template, bodyAt } = declaration(reader, word, macros);
      const [column, kind] = [start - lineStart + 1, word === 'namespace' ? 'using' : own] as const;
      found.push({ file, line, column, path, names, kind, template, bodyAt, text: text.slice(start, reader.at) });
    }
  }
  return found;
}
