import { create } from 'zustand';
import type { RunOptions } from '../../machine/report.ts';

/** A document that follows files on the companion's disk. */
export interface Following {
  readonly root: string;
  readonly main: string;
  /** By file: the text on disk from which the document's was made. The two differ where there are unsaved edits. */
  readonly bases: Readonly<Record<string, string>>;
  /** The options that the project gave when it was last read. */
  readonly options?: RunOptions;
  /** By file: the text on disk, where that is newer than the base of the document's edits. */
  readonly newer: Readonly<Record<string, string>>;
  /** By file: why it was not read. */
  readonly faults: Readonly<Record<string, string>>;
  /** About cutescope.json. */
  readonly warnings?: readonly string[];
  /** Why nothing can be read. */
  readonly failure?: string;
}

export const useDisk = create<{ readonly following?: Following; readonly files?: readonly string[] }>()(() => ({}));

export function programOf(document: string): Pick<Following, 'root' | 'main'> | undefined {
  const [, root, main] = /^disk:\[("(?:[^"\\]|\\.)*"),("(?:[^"\\]|\\.)*")\]$/.exec(document) ?? [];
  return root === undefined ? undefined : { root: JSON.parse(root), main: JSON.parse(main) };
}
