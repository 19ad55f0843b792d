import { applyEdits } from '../../analysis/fix/edits.ts';
import type { Edit } from '../../analysis/fix/fix.ts';
import { isLibraryHeader } from '../../languages/cpp/syntax/preprocessor.ts';
import type { Include } from '../../machine/include.ts';

const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)[<"]([^<>"\r\n]+)[>"]/gm;

const MOST_FILES = 2000;

/**
 * The user's files as a compiler gets them: all in one folder, under names that we choose, with each `#include` of
 * one of them rewritten. So no name from a request is ever a path. Every line keeps its number.
 */
export class SourceTree {
  private readonly sources = new Map<string, { readonly disk: string; readonly text: string }>();

  constructor(
    readonly main: string,
    text: string,
    private readonly include?: Include,
  ) {
    this.add(main, text);
    for (const [file, source] of this.sources)
      for (const [, , path] of source.text.matchAll(INCLUDE)) {
        const found = this.resolve(path, file);
        if (found && !this.sources.has(found.file) && this.sources.size < MOST_FILES) this.add(found.file, found.text);
      }
  }

  private resolve(path: string, from: string): ReturnType<Include> {
    return isLibraryHeader(path) ? undefined : this.include?.(path, from);
  }

  private add(file: string, text: string): void {
    const plain =
      file
        .replace(/^.*[\\/]/, '')
        .replace(/^[.-]+|[^\w.-]/g, '_')
        .slice(-80) || 'main.cu';
    const isTaken = /^(cutescope|program$|headers\.d$)/i.test(plain) || this.has(plain.toLowerCase());
    this.sources.set(file, { disk: isTaken ? `${this.sources.size}+${plain}` : plain, text });
  }

  private has(lowerCase: string): boolean {
    return [...this.sources.values()].some(({ disk }) => disk.toLowerCase() === lowerCase);
  }

  diskName(file: string): string | undefined {
    return this.sources.get(file)?.disk;
  }

  /** The user's name for a file that a tool has named by its path. */
  userName(path: string): string | undefined {
    const name = path.replace(/^(\.|.*\/build-\w{6})\//, '');
    return [...this.sources].find(([, { disk }]) => disk === name)?.[0];
  }

  textOf(file: string): string {
    return this.sources.get(file)?.text ?? '';
  }

  /** Whether the code of any file matches, comments aside. */
  mentions(pattern: RegExp): boolean {
    return [...this.sources.values()].some(({ text }) => pattern.test(text.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, '')));
  }

  /** By name on disk. */
  written(edits: readonly Edit[] = []): Map<string, string> {
    return new Map(
      [...this.sources].map(([file, { disk, text }]) => {
        const own = edits.filter(({ span }) => span.file === file);
        const edited = applyEdits(text, own).replace(INCLUDE, (directive, head: string, path: string) => {
          const name = this.diskName(this.resolve(path, file)?.file ?? '\0');
          return name === undefined ? directive : `${head}"${name}"`;
        });
        return [disk, `${edited}\n`];
      }),
    );
  }
}
