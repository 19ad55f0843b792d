import { count } from '../../algebra/format.ts';
import { decodeText } from '../../languages/paste/encoding.ts';
import { codeCells, isNotebook } from '../../languages/paste/notebook.ts';
import { CUTLASS_MARKS, KEPT_FOLDERS, keepCutlass } from './kept-cutlass.ts';
import { openWorkspace } from '../state/documents.ts';
import { messageOf, notify, supplyNow, useStore } from '../state/store.ts';
import { maxBytes, maxBytesText, newWorkspace } from '../state/workspace.ts';
import { changeDocument } from './autosave.ts';
import { type Files, filesNamedBy, filesOf, withFiles, workspaceOfFiles } from './folder.ts';
import { importWorkspaces } from './importing.ts';
import { deleteUnusedData } from './unused-data.ts';

// Opening, adding and removing files. This loads when it is first needed.

interface Found {
  readonly path: string;
  readonly file: File;
}

const mostFiles = 2000;
const mostEntries = 50_000;
const mostBytes = 2 * maxBytes;
/** Most of a notebook is its outputs, which are dropped. */
const mostNotebookBytes = 16 * 2 ** 20;
const source = /\.(cu|cuh|cc?|cpp|cxx|h|hh|hpp|hxx|inl|inc|ipp|py|cute)$/i;
/** Hidden folders, packages, and a copy of CUTLASS, whose headers are no part of a document. */
const passedOver = /(^|\/)(\.[^/]+|node_modules|__pycache__|site-packages|include\/(cute|cutlass))\//;
const advice = 'Choose the folder that has your kernel, or only the files that it needs.';

async function isCutlass(entry: FileSystemEntry): Promise<boolean> {
  const has = (path: string): Promise<boolean> =>
    new Promise((answer) =>
      (entry as FileSystemDirectoryEntry).getFile(
        path,
        {},
        () => answer(true),
        () => answer(false),
      ),
    );
  return entry.isDirectory && (await Promise.all(CUTLASS_MARKS.map(has))).includes(true);
}

async function walk(roots: readonly FileSystemEntry[]): Promise<Found[]> {
  const takesCutlass = roots.length === 1 && (await isCutlass(roots[0]));
  const found: Found[] = [];
  const pending = [...roots];
  for (const entry of pending) {
    const path = entry.fullPath.slice(1);
    if (pending.length > mostEntries)
      throw new Error(`it has more than ${mostEntries} entries, which is the limit. ${advice}`);
    if (entry.isFile && (source.test(path) || roots.includes(entry)))
      found.push({ path, file: await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)) });
    if (!entry.isDirectory || (takesCutlass ? !KEPT_FOLDERS.test(`${path}/`) : passedOver.test(`${path}/`))) continue;
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> => new Promise((...settle) => reader.readEntries(...settle));
    for (let batch = await next(); batch.length > 0; batch = await next()) pending.push(...batch);
  }
  return found;
}

/** One file is read whatever its name. Of several, only the source files are. Paths start inside the one folder. */
async function read(found: readonly Found[]): Promise<{ folder?: string; files: Files }> {
  const isAlone = found.length === 1 && !found[0].path.includes('/');
  const kept = found.filter(({ path }) => isAlone || (source.test(path) && !passedOver.test(path)));
  if (kept.length === 0) throw new Error('it has no C++, Python or .cute file.');
  const large = kept.find(({ path, file }) => file.size > (isNotebook(path) ? mostNotebookBytes : maxBytes));
  if (large)
    throw new Error(
      `${isAlone ? 'it' : large.path} is larger than ${isNotebook(large.path) ? `${mostNotebookBytes / 2 ** 20} MiB` : maxBytesText}, which is the limit.`,
    );
  if (kept.length > mostFiles || (!isAlone && kept.reduce((sum, { file }) => sum + file.size, 0) > mostBytes))
    throw new Error(`the limit is ${mostFiles} source files and ${mostBytes / 2 ** 20} MiB in all. ${advice}`);
  const [top] = kept[0].path.split('/');
  const folder = kept.every(({ path }) => path.startsWith(`${top}/`)) ? top : undefined;
  const files = new Map<string, string>();
  for (const { path, file } of kept.toSorted((a, b) => a.path.localeCompare(b.path))) {
    try {
      const decoded = decodeText(new Uint8Array(await file.arrayBuffer()));
      const text = isNotebook(path) ? codeCells(decoded) : decoded;
      if (text.length > maxBytes) throw new Error(`its code is longer than ${maxBytesText}, which is the limit`);
      files.set(path.slice(folder === undefined ? 0 : folder.length + 1).replace(/\.ipynb$/i, '.py'), text);
    } catch (error) {
      throw new Error(`${isAlone ? '' : `${path}: `}${messageOf(error)}.`, { cause: error });
    }
  }
  return { folder, files };
}

function add(files: Files): void {
  const { workspace, report } = useStore.getState();
  const own = filesOf({ ...workspace, options: { language: report?.language, ...workspace.options } });
  const [main] = own.keys();
  const replaced = [...files.keys()].filter((file) => own.has(file));
  const also = replaced.length > 0 ? `, in place of your ${replaced.join(', ')}` : '';
  changeDocument(withFiles(workspace, new Map([...own, ...files]), main), `Added ${count(files.size, 'file')}${also}.`);
}

/** Whether the open program names one of these files, and lacks it. */
function isLacking(files: Files): boolean {
  const own = filesOf(useStore.getState().workspace);
  const paths = [...own.keys(), ...files.keys()];
  return [...own].some(([file, text]) => filesNamedBy(file, text, paths).some((named) => !own.has(named)));
}

async function open(name: string, finding: Promise<readonly Found[]>, adds: boolean): Promise<void> {
  try {
    const found = await finding;
    if (found.some(({ path }) => CUTLASS_MARKS.includes(path.replace(/^[^/]*\//, '')))) return await keepCutlass(found);
    const { folder, files } = await read(found);
    // A document on disk finds its files there.
    if (adds || (isLacking(files) && !supplyNow().program)) add(files);
    else openWorkspace(workspaceOfFiles(folder, files), name);
  } catch (error) {
    notify({ tone: 'error', text: `Cannot open ${name}: ${messageOf(error)}` });
  }
}

function describe(names: readonly string[]): string {
  return new Set(names).size === 1 ? names[0] : 'these files';
}

/** They replace the workspace, unless `adds` is set or it lacks one of them. */
export async function openFiles(files: readonly File[], adds = false): Promise<void> {
  if (files.length === 1 && files[0].name.endsWith('.json')) return importWorkspaces(files[0]);
  // The data in a chosen folder is passed over, like all else that is no source.
  const data = files.filter(({ name, webkitRelativePath }) => !webkitRelativePath && /\.(np[yz]|csv|tsv)$/i.test(name));
  const found = files.flatMap((file) =>
    data.includes(file) ? [] : { path: file.webkitRelativePath || file.name, file },
  );
  if (found.length > 0) await open(describe(found.map(({ path }) => path.split('/')[0])), Promise.resolve(found), adds);
  if (data.length === 0) return;
  // Where the storage is blocked, the drop says so.
  await deleteUnusedData().catch(() => undefined);
  await (await import('../execute/dropping.ts')).dropTables(data);
}

export async function openEntries(entries: readonly FileSystemEntry[]): Promise<void> {
  await open(describe(entries.map(({ name }) => name)), walk(entries), false);
}

/** Choices that named parts of the old main file are dropped. */
export function makeMain(file: string): void {
  const { workspace } = useStore.getState();
  const { name, tabs = [], dock, options } = workspace;
  const fresh = { ...newWorkspace(name, ''), dock, open: file, tabs: [...new Set([options.file ?? file, ...tabs])] };
  const next = withFiles({ ...fresh, options: { ...options, entry: undefined } }, filesOf(workspace), file);
  useStore.setState({ workspace: next, cursor: undefined });
}

export function removeFile(file: string): void {
  const { workspace } = useStore.getState();
  const files = filesOf(workspace);
  const [main] = files.keys();
  files.delete(file);
  changeDocument({ ...withFiles(workspace, files, main), open: main }, `Removed ${file}.`);
}
