interface Cell {
  readonly cell_type?: unknown;
  readonly source?: unknown;
}

export const isNotebook = (file: string): boolean => /\.ipynb$/i.test(file);

/** IPython's own lines, such as `%timeit f()` and `!pip install x`. A line that goes on with `% n` or `!= n` is Python's. */
const MAGIC = /^([ \t]*)((?:%%?|!)[A-Za-z./].*)$/;

function codeOf({ source }: Cell): string {
  const lines = [source ?? '']
    .flat()
    .join('')
    .trimEnd()
    .split(/\r\n?|\n/);
  const isForeign = /^%%(?!time|capture)/.test(lines[0]);
  const commented = (_all: string, indent: string, magic: string): string => `${indent}${indent && 'pass  '}# ${magic}`;
  return lines.map((line) => (isForeign ? `# ${line}` : line.replace(MAGIC, commented))).join('\n');
}

/** The code cells of a Jupyter notebook, as one Python text. */
export function codeCells(json: string): string {
  let cells: unknown;
  try {
    cells = (JSON.parse(json) as { cells?: unknown } | null)?.cells;
  } catch (error) {
    throw new Error('it is not a notebook: its JSON is broken', { cause: error });
  }
  if (!Array.isArray(cells)) throw new Error('it is not a notebook of format 4: it has no list of cells');
  const code = (cells as (Cell | null)[]).flatMap((cell) => (cell?.cell_type === 'code' && codeOf(cell)) || []);
  if (code.length === 0) throw new Error('the notebook has no code cell');
  return code.map((text, i) => `# %% Cell ${i + 1}\n${text}\n`).join('\n');
}
