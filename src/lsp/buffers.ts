import { existsSync, realpathSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { readText } from '../project/text.ts';

/** A buffer with no file gets a name in angle brackets, which is in no project. */
export function fileOf(uri: string): string {
  return uri.startsWith('file:') ? fileURLToPath(uri) : `<${uri}>`;
}

/** One name for a file, by whichever link the editor or an include reaches it. */
export function idOf(file: string): string {
  return existsSync(file) ? realpathSync(file) : file;
}

/** The editor's open documents, laid over the disk. */
export class Buffers {
  private readonly documents = new Map<string, TextDocument>();
  /** A file may be deleted while it is open, and keeps its id. */
  private readonly ids = new Map<string, string>();

  idAt(uri: string): string {
    return this.ids.get(uri) ?? idOf(fileOf(uri));
  }

  set(document: TextDocument): string {
    const id = this.idAt(document.uri);
    this.ids.set(document.uri, id);
    this.documents.set(id, document);
    return id;
  }

  delete(uri: string): string {
    const id = this.idAt(uri);
    this.ids.delete(uri);
    this.documents.delete(id);
    return id;
  }

  get(id: string): TextDocument | undefined {
    return this.documents.get(id);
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
