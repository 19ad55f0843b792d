import type { ComposedLayout, Layout } from '../algebra/layout.ts';
import { CuteError } from '../algebra/error.ts';
import { typeSpelling } from '../atoms/catalogue/definition.ts';
import { search } from '../atoms/catalogue/search.ts';
import type { Entry } from '../atoms/catalogue/spelled.ts';
import { allEntries, entriesNamed, factsOf } from '../service/atoms.ts';

// `cutescope/atoms`. A name added here can never be taken back.

interface Facts {
  /** The full C++ spelling, or the DSL's for an atom that only it has. */
  readonly name: string;
  readonly summary: string;
  readonly architectures: readonly string[];
  readonly ptx?: string;
  readonly dsl?: string;
  /** Each operand's registers in one thread, such as `uint32_t[4]`. */
  readonly registers?: Readonly<Record<string, string>>;
  /** Set where CuTe's traits do not say what the instruction does. */
  readonly warning?: string;
}

export interface MmaAtom extends Facts {
  readonly kind: 'mma';
  /** M, N, K. */
  readonly shape: readonly [number, number, number];
  readonly types: Readonly<Record<'a' | 'b' | 'c' | 'd', string>>;
  /** The atom's thread → the lane in the warp. */
  readonly thrId: Layout;
  /** (thread, value) → column-major index into M×K; `b` into N×K, and `c` into M×N. */
  readonly a: Layout;
  readonly b: Layout;
  readonly c: Layout;
}

export interface CopyAtom extends Facts {
  readonly kind: 'copy';
  readonly thrId: Layout;
  /** (thread, bit) → bit. */
  readonly src: Layout;
  readonly dst: Layout;
  readonly ref: Layout;
}

export interface SmemAtom extends Facts {
  readonly kind: 'smem';
  readonly layout: ComposedLayout;
}

export type Atom = MmaAtom | CopyAtom | SmemAtom;

function atomOf(entry: Entry): Atom {
  const facts = { name: entry.name, ...factsOf(entry) };
  if (entry.kind === 'smem') return { ...facts, kind: 'smem', layout: entry.layout };
  const { thrId } = entry;
  if (entry.kind === 'copy') return { ...facts, kind: 'copy', thrId, src: entry.src, dst: entry.dst, ref: entry.ref };
  const [a, b, c, d] = (['a', 'b', 'c', 'd'] as const).map((operand) => typeSpelling(entry.types[operand]));
  const [m, n, k] = entry.shape;
  return { ...facts, kind: 'mma', shape: [m, n, k], types: { a, b, c, d }, thrId, a: entry.a, b: entry.b, c: entry.c };
}

/** By its spelling in C++ or in the DSL, or by its PTX. Throws a `CuteError` unless that names exactly one. */
export function atom(name: string): Atom {
  const entries = entriesNamed(name);
  if (entries.length > 1)
    throw new CuteError(
      `"${name}" names ${entries.length} atoms, such as ${entries[0].name}. Give one of them in full`,
    );
  return atomOf(entries[0]);
}

/** The whole catalogue, or what a search such as `16x8x16 bf16` finds. */
export function atoms(query?: string): Atom[] {
  return (query === undefined ? allEntries() : search(query).hits.map(({ entry }) => entry)).map(atomOf);
}
