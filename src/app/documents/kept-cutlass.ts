import { type IDBPDatabase, openDB } from 'idb';
import type { KeptCutlass } from '../../workers/supply.ts';
import { setOptions } from '../state/documents.ts';
import { notify, useStore } from '../state/store.ts';
import { newId } from '../state/workspace.ts';

// A dropped CUTLASS folder. It has a database of its own, since it is a dependency and no part of any document.

/** The folders of a checkout or of its `include` that are kept. What follows each is the path that includes a file. */
const KEPT =
  /^[^/]+\/(?:include\/|tools\/util\/include\/|python\/CuTeDSL\/)?((?:cute|cutlass)\/.*\.(?:h|hpp|inl|cuh|py))$/;

/** The folders on the way to those. */
export const KEPT_FOLDERS =
  /^[^/]+\/(include\/|tools\/(util\/(include\/)?)?|python\/(CuTeDSL\/)?)?((cute|cutlass)\/.*)?$/;

/** Where a file that every version has lies, in a checkout and in its `include`. */
export const CUTLASS_MARKS = ['include/cute/tensor.hpp', 'cute/tensor.hpp'];

const MOST_BYTES = 256 * 2 ** 20;

async function withStore<T>(act: (database: IDBPDatabase) => Promise<T>): Promise<T> {
  const database = await openDB('cutescope-cutlass', 1, { upgrade: (fresh) => void fresh.createObjectStore('kept') });
  return act(database).finally(() => database.close());
}

/** Undefined if there is none, or the browser blocks storage. */
export function loadCutlass(): Promise<KeptCutlass | undefined> {
  return withStore<KeptCutlass | undefined>((database) => database.get('kept', 'cutlass')).catch(() => undefined);
}

function supply(kept: KeptCutlass | undefined): void {
  useStore.setState((state) => ({ supply: { ...state.supply, kept } }));
  setOptions({});
}

/** The paths start with the name of the folder. */
export async function keepCutlass(found: readonly { readonly path: string; readonly file: File }[]): Promise<void> {
  const files = new Map(
    found.flatMap(
      ({ path, file }) =>
        KEPT.exec(path)
          ?.slice(1)
          .map((name) => [name, file] as const) ?? [],
    ),
  );
  let end = 0;
  const ranges = Object.fromEntries([...files].map(([name, { size }]) => [name, [end, (end += size)] as const]));
  if (end > MOST_BYTES) throw new Error(`its headers are past the limit of ${MOST_BYTES / 2 ** 20} MiB.`);
  // A blob of the files themselves would go on reading the disk.
  const texts = new Blob([await new Blob([...files.values()]).arrayBuffer()]);
  const numbers = (await files.get('cutlass/version.h')?.text())?.match(
    /(?<=#define CUTLASS_(MAJOR|MINOR|PATCH) )\d+/g,
  );
  const kept = { id: newId(), version: numbers?.join('.') ?? 'of unknown version', texts, ranges };
  supply(kept);
  try {
    await withStore((database) => database.put('kept', kept, 'cutlass'));
    notify({
      tone: 'info',
      text: `This browser now keeps the headers of CUTLASS ${kept.version}. They go into no link.`,
    });
  } catch {
    notify({ tone: 'error', text: 'The browser’s storage is blocked or full, so CUTLASS lasts only until a reload.' });
  }
}

export async function forgetCutlass(): Promise<void> {
  supply(undefined);
  await withStore((database) => database.delete('kept', 'cutlass'));
}
