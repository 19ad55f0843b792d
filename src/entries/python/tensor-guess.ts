import { words } from '../../languages/cpp/compile/assumption.ts';

// What the text of a function says about the shape of one of its tensors.

export const SHAPES = [
  [512, 512],
  [512, 512, 1],
  [2, 512, 512],
  [2, 512, 2, 64],
  [2, 2, 512 * 64],
  [512],
  [2, 512, 2, 1, 64],
];

const DIMENSIONS = String.raw`[([]\s*([A-Za-z][\w *]*(?:,\s*[A-Za-z\d][\w *]*)+),?\s*[)\]]`;

/** The names of its dimensions, from a comment beside it, from the docstring, or from where its shape is unpacked. */
export function dimensionsOf(name: string, text: string): string[] | undefined {
  const docstring = /"""([^]*?)"""/.exec(text)?.[1] ?? '';
  const listed =
    new RegExp(String.raw`^\s*${name}\b[^#\n=]*(?:=\s*None,?\s*)?#[^(\n[]*${DIMENSIONS}`, 'm').exec(text) ??
    new RegExp(String.raw`(\w+(?:, \w+)+),? = (?:cute\.shape\()?${name}(?:\.shape\b(?!\[)|\))`).exec(text) ??
    new RegExp(String.raw`\b${name}\b[^\n]*?(?::\n)?[^(\n]*(?<=[\s:])${DIMENSIONS}`).exec(docstring);
  return listed?.[1].split(',').map((part) => part.trim());
}

/** How many modes the text takes it to have at least. */
export function leastRank(name: string, text: string): number {
  const uses = text.matchAll(new RegExp(String.raw`\b${name}(?:\.(?:shape|stride)\[|\.size\(|, mode=\[)(\d)`, 'g'));
  return Math.max(0, ...[...uses].map(([, mode]) => Number(mode) + 1));
}

const EXTENTS: readonly (readonly [RegExp, number])[] = [
  [/^l$/, 1],
  [/^d[a-z]?( |$)|\b(head ?dim|hdim)\b/, 64],
  [/^(b|h|n?heads?|batch)( |$)|\b(heads?|batch)\b/, 2],
];

export function extentOf(dimension: string): number {
  return Number(dimension) || (EXTENTS.find(([pattern]) => pattern.test(words(dimension)))?.[1] ?? 512);
}

/** Row-major, but for a batch in the last of three modes, which is where the DSL's GEMMs have it. */
export function tensorText(type: string, shape: readonly number[]): string {
  const [rows, columns, batch] = shape;
  return `${type}[${shape.join(',')}]${shape.length === 3 && batch === 1 ? `:[${columns},1,${rows * columns}]` : ''}`;
}
