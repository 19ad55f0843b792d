import { resolvePath } from '../../machine/include.ts';
import { newWorkspace, type Workspace } from '../state/workspace.ts';

// How several files become a workspace.

export type Files = ReadonlyMap<string, string>;

/** With more files than this, one gets a tab only when it is opened. */
const mostTabs = 5;

const reference = /^[ \t]*(?:#[ \t]*include[ \t]*["<]([^">\n]+)|(?:from|import)[ \t]+\.*([\w.]+))/gm;

/** The files among `paths` that a text includes or imports. */
export function filesNamedBy(file: string, text: string, paths: readonly string[]): string[] {
  return [...text.matchAll(reference)].flatMap(
    ([, header, module]) => resolvePath(paths, header ?? `${module.replaceAll('.', '/')}.py`, file) ?? [],
  );
}

const starts = [/\bint\s+main\s*\(|\b__name__\s*==/, /<<<|\.launch\s*\(/, /\b__global__\b|@cute\.kernel/];

/** The file that has `main`; failing that, a launch or a kernel. Of equals, one that no other includes, and then the longest. */
export function likelyMain(files: Files): string {
  const paths = [...files.keys()];
  const included = new Set([...files].flatMap(([file, text]) => filesNamedBy(file, text, paths)));
  const ranked = [...files].map(([file, text]) => {
    // A folder's build scripts have a `main` too.
    const start =
      !file.endsWith('.py') || /^(import|from) cutlass\b/m.test(text)
        ? starts.findIndex((pattern) => pattern.test(text))
        : -1;
    return { file, text, rank: 2 * (start < 0 ? starts.length : start) + Number(included.has(file)) };
  });
  return ranked.sort((a, b) => a.rank - b.rank || b.text.length - a.text.length)[0].file;
}

export function filesOf({ name, text, options }: Workspace): Map<string, string> {
  return new Map([[options.file ?? fileNameFor(name, options.language), text], ...Object.entries(options.files ?? {})]);
}

function fileNameFor(title: string, language: string | undefined): string {
  return /^\S+\.\w+$/.test(title) ? title : language === 'python' ? 'main.py' : 'main';
}

/** `base` with these files in place of its own. */
export function withFiles(base: Workspace, files: Files, main: string): Workspace {
  const others = [...files].filter(([file]) => file !== main);
  const isAlone = others.length === 0;
  const tabs = files.size <= mostTabs ? [...files.keys()] : base.tabs?.filter((file) => files.has(file));
  return {
    ...base,
    text: files.get(main) ?? '',
    options: {
      ...base.options,
      file: isAlone ? undefined : main,
      files: isAlone ? undefined : Object.fromEntries(others),
    },
    tabs: isAlone ? undefined : tabs,
  };
}

export function workspaceOfFiles(name: string | undefined, files: Files): Workspace {
  const main = likelyMain(files);
  return withFiles(newWorkspace(files.size > 1 ? (name ?? main) : main, ''), files, main);
}
