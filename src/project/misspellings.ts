import type { JSONPath } from 'jsonc-parser';
import type { Settings } from '../protocol/settings.ts';
import { searchedText, sourcesIn } from './folders.ts';
import { readText } from './text.ts';

// The names of kernels and inputs in cutescope.json are for the whole project, so one file's run cannot tell a
// misspelt one from one that is meant for another file.

/** The inputs that a text need not name. */
const UNWRITTEN = ['blockDim', 'gridDim', 'grid', 'block', 'argc', 'argv', 'x', 'y', 'z'];
const WORD = /[A-Za-z_]\w*/g;

/** By folder and word: the file in which it was last found. An editor asks after each edit, and then reads only that. */
const homes = new Map<string, string>();

function namesIn({ kernels = {}, files = {} }: Settings): { readonly path: JSONPath; readonly name: string }[] {
  const inputsOf = (path: JSONPath, inputs: object = {}): ReturnType<typeof namesIn> =>
    Object.keys(inputs).map((name) => ({ path: [...path, 'inputs', name], name }));
  return [
    ...Object.entries(kernels).flatMap(([name, { inputs }]) => [
      { path: ['kernels', name], name },
      ...inputsOf(['kernels', name], inputs),
    ]),
    ...Object.entries(files).flatMap(([name, { inputs }]) => inputsOf(['files', name], inputs)),
  ];
}

/** Those of the words that neither the text nor a source in the folders has. */
function absent(words: readonly string[], text: string, folders: readonly string[]): Set<string> {
  const missing = new Set(words.filter((word) => !UNWRITTEN.includes(word)));
  const strike = (source: string | undefined, path?: string): void => {
    for (const word of missing)
      if (source?.includes(word) && new RegExp(`\\b${word}\\b`).test(source) && missing.delete(word) && path)
        homes.set(`${folders[0]} ${word}`, path);
  };
  const search = (paths: Iterable<string>): void => {
    for (const path of paths) if (missing.size > 0) strike(searchedText(path, readText), path);
  };
  strike(text);
  search(new Set([...missing].flatMap((word) => homes.get(`${folders[0]} ${word}`) ?? [])));
  for (const folder of folders) if (missing.size > 0) search(sourcesIn(folder, true));
  return missing;
}

/** `text` is the open source, which need not be on disk. `folders` are the project's root and its include folders. */
export function misspellingsIn(
  settings: Settings,
  text: string,
  folders: readonly string[],
): { readonly path: JSONPath; readonly message: string }[] {
  const names = namesIn(settings).map((each) => ({ ...each, words: each.name.match(WORD) ?? [] }));
  const missing = absent(
    names.flatMap(({ words }) => words),
    text,
    folders,
  );
  return names.flatMap(({ path, words }) => {
    const word = words.find((each) => missing.has(each));
    return word ? [{ path, message: `no source of the project has the name \`${word}\`, so this sets nothing` }] : [];
  });
}
