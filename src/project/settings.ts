import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import {
  type JSONPath,
  type Node,
  type ParseError,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import * as v from 'valibot';
import type { Diagnostic, RunOptions } from '../machine/report.ts';
import { type FileSettings, type Settings, settingsSchema } from '../protocol/settings.ts';
import { headersAt } from './cutlass.ts';
import { ProjectError } from './error.ts';
import { isFolder, isInside } from './folders.ts';
import { misspellingsIn } from './misspellings.ts';

/** What cutescope.json says of one file. */
export interface Chosen {
  readonly includes: readonly string[];
  readonly cutlass?: string;
  readonly options: RunOptions;
  /** The names in it that neither this text nor the project has. It may search the project. */
  warnings(text: string): Diagnostic[];
}

const MOST_CHARACTERS = 2 ** 20;

const fromFolderOf = (file: string, path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  return keys.find(({ value }) => seen.size === seen.add(value).size) ?? children.map(repeatedKey).find(Boolean);
}

const SYNTAX = { allowTrailingComma: true, allowEmptyContent: true };

function placeAt(file: string, text: string, offset: number): NonNullable<ProjectError['place']> {
  const lines = text.slice(0, offset).split('\n');
  return { file, line: lines.length, column: lines[lines.length - 1].length + 1 };
}

/** Of a property, its key. */
function nodeAt(tree: Node | undefined, path: JSONPath): Node | undefined {
  const node = tree && findNodeAtLocation(tree, path);
  return node?.parent?.type === 'property' ? node.parent.children?.[0] : node;
}

/** Comments and a last comma are allowed, as in an editor's own settings. `source` is open, so it need not be on disk. */
export function parseSettings(file: string, text: string, source?: string): Settings {
  const fault = (offset: number, message: string, missing?: string): ProjectError =>
    new ProjectError(message, placeAt(file, text, offset), missing);
  if (text.length > MOST_CHARACTERS) throw fault(0, 'the file is past the limit of 1 MB');
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  let repeated: Node | undefined;
  try {
    tree = parseTree(text, errors, SYNTAX);
    repeated = tree && repeatedKey(tree);
  } catch {
    throw fault(0, 'its brackets nest too deeply');
  }
  for (const { offset, error } of errors)
    throw fault(
      offset,
      `this is not JSON: ${printParseErrorCode(error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase()}`,
    );
  if (!tree) return {};
  const faultAt = (path: JSONPath, message: string, missing?: string): ProjectError => {
    return fault(
      nodeAt(tree, path)?.offset ?? 0,
      path.length > 0 ? `${path.join('.')}: ${message}` : message,
      missing && fromFolderOf(file, missing),
    );
  };
  if (repeated) throw fault(repeated.offset, `${repeated.value}: it is given twice`);
  const parsed = v.safeParse(settingsSchema, getNodeValue(tree), { abortEarly: true });
  if (!parsed.success) {
    const [{ path = [], message }] = parsed.issues;
    throw faultAt(
      path.map(({ key }) => key as string | number),
      message,
    );
  }
  const settings = parsed.output;
  const parts = Object.entries(settings.files ?? {}).map(([name, part]) => ({ path: ['files', name], part }));
  for (const { path, part } of [{ path: [], part: settings }, ...parts])
    for (const [i, folder] of (part.include ?? []).entries())
      if (!isFolder(fromFolderOf(file, folder)))
        throw faultAt([...path, 'include', i], `there is no folder ${folder}`, folder);
  for (const name of Object.keys(settings.files ?? {})) {
    const path = resolve(fromFolderOf(file, name));
    if (!existsSync(path) && path !== source) throw faultAt(['files', name], 'there is no such file or folder', name);
  }
  if (settings.cutlass !== undefined && !headersAt(fromFolderOf(file, settings.cutlass)))
    throw faultAt(['cutlass'], `${settings.cutlass} has no include/cute/tensor.hpp`, settings.cutlass);
  return settings;
}

const letsOf = (inputs: FileSettings['inputs'] = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, String(value)]));

/** The settings of a file come before those of its folders, and those before the project's. */
export function settingsFor(source: string, file: string, read: (path: string) => string): Chosen {
  if (!existsSync(file)) return { includes: [], options: {}, warnings: () => [] };
  const written = read(file);
  const settings = parseSettings(file, written, resolve(source));
  const { files = {}, kernels, cutlass, ...project } = settings;
  const own = Object.entries(files)
    .map(([path, part]) => ({ path: resolve(fromFolderOf(file, path)), part }))
    .filter(({ path }) => isInside(path, resolve(source)))
    .sort((a, b) => a.path.length - b.path.length);
  const parts: FileSettings[] = [project, ...own.map(({ part }) => part)];
  const { arch, entry, args }: FileSettings = Object.assign({}, ...parts);
  return {
    includes: parts.toReversed().flatMap(({ include = [] }) => include.map((folder) => fromFolderOf(file, folder))),
    cutlass: cutlass === undefined ? undefined : fromFolderOf(file, cutlass),
    options: {
      arch,
      entry,
      args,
      defines: parts.flatMap(({ defines = [] }) => defines),
      lets: Object.assign({}, ...parts.map(({ inputs }) => letsOf(inputs))),
      kernelLets:
        kernels && Object.fromEntries(Object.entries(kernels).map(([name, { inputs }]) => [name, letsOf(inputs)])),
    },
    warnings(text) {
      const includes = [project, ...Object.values(files)].flatMap(({ include = [] }) => include);
      const folders = ['.', ...includes].map((folder) => resolve(fromFolderOf(file, folder)));
      return misspellingsIn(settings, text, folders).map(({ path, message }): Diagnostic => {
        const { offset = 0, length = 1 } = nodeAt(parseTree(written, [], SYNTAX), path) ?? {};
        const place = placeAt(file, written, offset);
        const end = { endLine: place.line, endColumn: place.column + length };
        return { ...place, ...end, severity: 'warning', message: `${path.join('.')}: ${message}` };
      });
    },
  };
}
