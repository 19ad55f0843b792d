import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { readText } from '../project/text.ts';

/** A buffer with no file gets a name in angle brackets, which is in no project. */
export function fileOf(uri: string): string {
  return uri.startsWith('file:') ? fileURLToPath(uri) : `<${uri}>`;
}

/** One name for a file, by whichever link the editor or an include reaches it. */
export function idOf(file: string): string {
  if (file.startsWith('<')) return file;
  if (existsSync(file)) return realpathSync(file);
  return dirname(file) === file ? file : join(idOf(dirname(file)), basename(file));
}

/** The editor's open documents, laid over the disk. */
export class Buffers {
  private readonly documents = new Map<string, TextDocument>();
  /** By the editor's path. A file may be deleted while it is open, and keeps its id. */
  private readonly ids = new Map<string, string>();

  idAt(uri: string): string {
    return this.ids.get(fileOf(uri)) ?? idOf(fileOf(uri));
  }

  set(document: TextDocument): string {
    const id = this.idAt(document.uri);
    this.ids.set(fileOf(document.uri), id);
    this.documents.set(id, document);
    return id;
  }

  delete(uri: string): string {
    const id = this.idAt(uri);
    this.ids.delete(fileOf(uri));
    this.documents.delete(id);
    return id;
  }

  get(id: string): TextDocument | undefined {
    return this.documents.get(id);
  }

  isOpen(path: string): boolean {
    return this.ids.has(path) || this.documents.has(path);
  }

  uriOf(id: string): string {
    return this.get(id)?.uri ?? (id.startsWith('<') ? id.slice(1, -1) : pathToFileURL(id).href);
  }

  /** Throws a `ProjectError` for a file that cannot be read. */
  read(id: string): string {
    return this.get(id)?.getText() ?? readText(id);
  }

  /** Undefined for a file that cannot be read. */
  textOf(id: string): string | undefined {
    try {
      return this.read(id);
    } catch {
      return undefined;
    }
  }
}
