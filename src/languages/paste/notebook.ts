interface Cell {
  readonly cell_type?: unknown;
  readonly source?: unknown;
}

export const isNotebook = (file: string): boolean => /\.ipynb$/i.test(file);

/** A cell that is written to a CUDA file, or that an extension hands to nvcc. */
const CUDA_CELL = /^%%(cu(da)?\b|writefile .*\.(cuh?|cpp|h|hpp)\s*$)/;
const PYTHON_CELL = /^(?!%%)|^%%(time|capture|writefile .*\.py\s*$)/;

const linesOf = ({ source }: Cell): string[] =>
  [source ?? '']
    .flat()
    .join('')
    .trimEnd()
    .split(/\r\n?|\n/);

function asPython(lines: readonly string[]): string {
  const isPython = PYTHON_CELL.test(lines[0]);
  return lines.map((line, i) => (!isPython || (i === 0 && line.startsWith('%%')) ? `# ${line}` : line)).join('\n');
}

/** Whether `codeCells` has given the notebook's CUDA, and not its Python. */
export const isCudaNotebook = (text: string): boolean => text.startsWith('// %%');

/** The code cells of a Jupyter notebook, as one text: its Python, or its CUDA if the Python only builds and runs that. */
export function codeCells(json: string): string {
  let cells: unknown;
  try {
    cells = (JSON.parse(json) as { cells?: unknown } | null)?.cells;
  } catch (error) {
    throw new Error('it is not a notebook: its JSON is broken', { cause: error });
  }
  if (!Array.isArray(cells)) throw new Error('it is not a notebook of format 4: it has no list of cells');
  const code = (cells as (Cell | null)[])
    .flatMap((cell) => (cell?.cell_type === 'code' ? [linesOf(cell)] : []))
    .filter((lines) => lines.join('') !== '');
  if (code.length === 0) throw new Error('the notebook has no code cell');
  const cuda = code.filter(([first]) => CUDA_CELL.test(first));
  if (cuda.length === 0 || code.flat().some((line) => /^\s*(import|from) (cutlass|pycute)\b/.test(line)))
    return code.map((lines, i) => `# %% Cell ${i + 1}\n${asPython(lines)}\n`).join('\n');
  // Each program has its own `main`, so only the last is kept, after the headers that come before it.
  const isHeader = ([first]: readonly string[]): boolean => /\.(cuh|h|hpp)\s*$/.test(first);
  const last = cuda.findLast((lines) => !isHeader(lines));
  return (
    cuda
      .map((lines) =>
        lines.map((line, i) => (i > 0 && (lines === last || isHeader(lines)) ? line : `// ${line}`)).join('\n'),
      )
      .join('\n\n') + '\n'
  );
}
