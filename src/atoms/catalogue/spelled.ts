import { CuteError } from '../../algebra/error.ts';
import type { ComposedLayout } from '../../algebra/layout.ts';
import { type ScalarType, scalarType } from '../../numerics/scalar-type.ts';
import { findDefinition, findOperation, unqualified } from './catalogue.ts';
import { typeSpelling, typesNamed } from './definition.ts';
import { enumeratorValue, majorOf } from './enumeration.ts';
import type { Major, OpArgument, Operation } from './operation.ts';
import { SMEM_ATOMS, type SwizzleMode, smemAtom } from './smem-atom.ts';

/** A shared-memory layout atom for one element type. */
export interface SmemEntry {
  readonly kind: 'smem';
  readonly name: string;
  readonly family: string;
  readonly major: Major;
  readonly mode: SwizzleMode;
  readonly type: ScalarType;
  readonly layout: ComposedLayout;
}

/** Anything that the catalogue names. */
export type Entry = Operation | SmemEntry;

export const SMEM_TYPES: readonly ScalarType[] = typesNamed(
  'half_t bfloat16_t float tfloat32_t int8_t float_e4m3_t float_e5m2_t',
);

export const SMEM_FAMILIES: readonly string[] = SMEM_ATOMS.flatMap(({ name, spaces }) =>
  spaces.map((space) => `${space}::${name}`),
);

function smemEntry(family: string, args: readonly OpArgument[]): SmemEntry | undefined {
  const [type, major] = args;
  const written = unqualified(family);
  const name = typeof major === 'number' ? written.replace('Layout_', `Layout_${majorOf(major)}_`) : written;
  const atom = SMEM_ATOMS.find((candidate) => candidate.name === name);
  if (!atom && isCatalogued(family))
    throw new CuteError(`${family} takes a type and a major: write, for example, ${family}<half_t, GMMA::Major::K>.`);
  if (!atom) return undefined;
  if (typeof type !== 'object' || (name === written && args.length > 1))
    throw new CuteError(`${family} takes one element type: write, for example, ${family}<half_t>.`);
  const space = atom.spaces.find((candidate) => family.includes(`${candidate}::`)) ?? atom.spaces[0];
  const layout = smemAtom(atom.major, atom.mode, type.bits);
  const own = `${space}::${name}`;
  return {
    kind: 'smem',
    name: `${own}<${typeSpelling(type)}>`,
    family: own,
    major: atom.major,
    mode: atom.mode,
    type,
    layout,
  };
}

export function isCatalogued(family: string): boolean {
  const name = unqualified(family);
  const either = [name, name.replace('Layout_', 'Layout_K_')];
  return findDefinition(name) !== undefined || SMEM_ATOMS.some((atom) => either.includes(atom.name));
}

export function findEntry(family: string, args: readonly OpArgument[]): Entry | undefined {
  return findOperation(family, args) ?? smemEntry(family, args);
}

function argumentOf(text: string): OpArgument {
  const number = /^(?:Int<|_)?(-?\d{1,9})u?>?$/.exec(text);
  const found = number ? Number(number[1]) : (enumeratorValue(text) ?? scalarType(unqualified(text)));
  if (found === undefined)
    throw new CuteError(`"${text}" is not an element type, an integer or an enumerator such as GMMA::Major::K.`);
  return found;
}

/** A name with the template arguments that were written, if any. Undefined if the catalogue has no such name. */
export function readSpelling(text: string): { family: string; args?: OpArgument[] } | undefined {
  const [, family, list] = /^([\w:]+)(?: ?<(.*)>)?(?:\{\}|\(\))?$/.exec(text.trim().replace(/\s+/g, ' ')) ?? [];
  if (!family || !isCatalogued(family)) return undefined;
  return { family, args: list?.trim() === '' ? [] : list?.split(',').map((arg) => argumentOf(arg.trim())) };
}

/** The entry that C++ spells so. Throws a CuteError for arguments that the real one refuses. */
export function spelledEntry(text: string): Entry | undefined {
  const read = readSpelling(text);
  return read && findEntry(read.family, read.args ?? []);
}
