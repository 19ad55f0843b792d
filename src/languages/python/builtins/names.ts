import { DSL_OPERATIONS } from '../../../atoms/catalogue/dsl-operations.ts';
import { DATA_TYPES } from '../../../numerics/data-type.ts';
import type { HelpEntry } from '../../../machine/report.ts';
import { LIBRARY } from './modules.ts';
import { USUAL_IMPORTS } from './usual-imports.ts';

// The library's public names, read off its text, so that the editor has them without running anything.

/** A function or class of a module, or a method or property of a class. `text` is its docstring, or empty. */
const DEFINITION =
  /^( {4})?(?:def|class) ([A-Za-z]\w*)(\((?:.*?|\n[^]*?\n(?: {4})?)\))?:(?:\n +"""([^]*?)""")?|^ {4}([a-z][\w, =]*) = \[?\s*property/gm;

function defined(text: string): HelpEntry[] {
  return [...text.matchAll(DEFINITION)].flatMap(
    ([all, indent, name, written = '', help = '', properties]): HelpEntry[] => {
      const parameters = written
        .replace(/,?\s+\)$/, ')')
        .replace(/^\(\s+/, '(')
        .replace(/\s+/g, ' ');
      if (properties !== undefined)
        return properties.split(/[, =]+/).map((own) => ({ name: own, kind: 'method', signature: own, text: '' }));
      const isClass = all.trimStart().startsWith('class');
      if (indent && !parameters.startsWith('(self')) return [];
      const signature = isClass ? `class ${name}` : name + parameters.replace(/^\(self(, )?/, '(');
      return [{ name, kind: indent ? 'method' : isClass ? 'type' : 'function', signature, text: help }];
    },
  );
}

function operationsOf(module: string): HelpEntry[] {
  return [...DSL_OPERATIONS.values()].flatMap(({ name: path, parameters }): HelpEntry[] => {
    const name = path.slice(path.lastIndexOf('.') + 1);
    const signature = `${name}(${parameters.map((parameter) => parameter.name).join(', ')})`;
    const text = 'An instruction, for the arguments that it is given. The Atoms page draws it.';
    return `cutlass.cute.nvgpu.${path}` === `${module}.${name}` ? [{ name, kind: 'atom', signature, text }] : [];
  });
}

function numericTypes(): HelpEntry[] {
  return DATA_TYPES.flatMap(({ dsl: name }) =>
    name ? [{ name, kind: 'type', signature: name, text: 'A numeric type.' }] : [],
  );
}

/** What `module.` offers: its own names, those that it takes from others, and its modules. Methods are listed with them. */
export function namesOf(module: string, seen: readonly string[] = []): HelpEntry[] {
  const text = LIBRARY.get(module);
  if (text === undefined || seen.includes(module)) return [];
  const taken = [...text.matchAll(/^from ([\w.]+) import (\([^)]*|.*)/gm)].flatMap(([, from, list]) => {
    const wanted = list.split(/[(,]\s*/);
    return namesOf(from, [...seen, module]).filter(
      ({ name }) => list === '*' || (!seen.length && wanted.includes(name)),
    );
  });
  const inner = [...LIBRARY.keys()].flatMap((path): HelpEntry[] => {
    const name = path.slice(module.length + 1);
    const isInner = seen.length === 0 && path === `${module}.${name}` && !name.includes('.');
    return isInner ? [{ name, kind: 'constant', signature: `module ${path}`, text: '' }] : [];
  });
  const all = [
    ...(module === 'cutlass.base_dsl.typing' ? numericTypes() : []),
    ...operationsOf(module),
    ...taken,
    ...defined(text),
    ...inner,
  ];
  return [...new Map(all.map((entry) => [`${entry.kind === 'method'} ${entry.name}`, entry])).values()];
}

/** The module that a dotted name stands for in a text, going by the text's imports and then by custom. */
function moduleNamed(dotted: string, text: string): string | undefined {
  const [first, ...rest] = dotted.split('.');
  const plain = new RegExp(`^\\s*import ([\\w.]+) as ${first}\\b`, 'm').exec(text)?.[1];
  const from = new RegExp(`^\\s*from ([\\w.]+) import [^\\n]*?(?:(\\w+) as )?\\b${first}\\b`, 'm').exec(text);
  const usual = Object.hasOwn(USUAL_IMPORTS, first) ? USUAL_IMPORTS[first] : first;
  const module = [plain ?? (from ? `${from[1]}.${from[2] ?? first}` : usual), ...rest].join('.');
  return LIBRARY.has(module) ? module : undefined;
}

/** What may stand after `before` in that text. A name with no docstring takes the words of its namesake in `help`. */
export function namesAfter(before: string, text: string, help: readonly HelpEntry[]): HelpEntry[] {
  const dotted = /(?<![\w.)\]])[A-Za-z_][\w.]*(?=\.$)/.exec(before.slice(-200))?.[0];
  const module = dotted === undefined ? undefined : moduleNamed(dotted, text);
  const wantsMethods = before.endsWith('.') && module === undefined;
  const imported = (): HelpEntry[] =>
    [...text.matchAll(/^from ([\w.]+) import (?:\(([^)]*)|(.*))/gm)].flatMap(([, from, long, short]) =>
      namesOf(from).filter(({ name }) => (long ?? short).split(/\W+/).includes(name)),
    );
  const found = before.endsWith('.') ? namesOf(module ?? 'cutlass.cute') : imported();
  return found
    .filter(({ kind }) => (kind === 'method') === wantsMethods)
    .map((entry) => {
      const isCute = wantsMethods || module === 'cutlass.cute';
      const namesake = isCute ? help.find(({ name }) => name === entry.name) : undefined;
      return { ...entry, text: entry.text || (namesake?.text ?? '') };
    });
}
