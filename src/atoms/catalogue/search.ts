import { CuteError } from '../../algebra/error.ts';
import { typeSpelled } from '../../numerics/data-type.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { runsOn } from './architecture.ts';
import { dslSpelling } from './dsl-spelling.ts';
import {
  type Family,
  type Member,
  entryNamed,
  families,
  firstInstance,
  instances,
  memberNumber,
  placeOf,
} from './family.ts';
import type { OpArgument, Parameter } from './operation.ts';
import { type Opcode, matchOpcode, opcodeIn } from './ptx-match.ts';
import { type Entry, isCatalogued } from './spelled.ts';

export interface Filters {
  /** 90 for sm_90. */
  readonly arch?: number;
  readonly kind?: Entry['kind'];
  readonly type?: ScalarType;
  /** As `shapeIn` reads it. */
  readonly shape?: string;
}

export interface Hit {
  /** Absent for a DSL call that the catalogue does not list. */
  readonly family?: Family;
  /** The family's first instance that fits. */
  readonly entry: Entry;
}

export interface Found {
  readonly hits: readonly Hit[];
  /** Why an atom that the text spells out does not exist. */
  readonly refusal?: string;
}

/** M, N and K, any of which may be open. */
type Shape = readonly (number | undefined)[];

interface Query {
  readonly archs: number[];
  readonly types: ScalarType[];
  readonly shapes: Shape[];
  readonly words: string[];
  readonly kind?: Entry['kind'];
  readonly opcode?: Opcode;
}

const GENERATIONS: ReadonlyMap<string, readonly number[]> = new Map([
  ['volta', [70]],
  ['turing', [75]],
  ['ampere', [80]],
  ['ada', [89]],
  ['hopper', [90]],
  ['blackwell', [100, 103, 120]],
]);

/** `16x8x16`, `64x*x16`, `128x256`, `m16n8k16` or `k32`. */
function shapeIn(word: string): Shape | undefined {
  const parts =
    /^(\d+|\*)[x×](\d+|\*)(?:[x×](\d+|\*))?$/i.exec(word) ?? /^(?=.)(?:m(\d+))?(?:n(\d+))?(?:k(\d+))?$/i.exec(word);
  return parts?.slice(1).map((part) => (part === undefined || part === '*' ? undefined : Number(part)));
}

/** The opcode is the same wherever A is. Its operand tells: a list of registers, an address in TMEM, or a descriptor. */
function sourceOfA(text: string, { name, qualifiers }: Opcode): string[] {
  const operands = text.slice(text.indexOf(`${name}.`)).replace(/\\[nt]|["\s]/g, '');
  const second = /^[^,]*?(?:\{[^}]*\}|\[[^\]]*\]),(.)/.exec(operands)?.[1];
  if (second === undefined || !(name === 'wgmma' || (name === 'tcgen05' && qualifiers.includes('mma')))) return [];
  return [second === '{' ? 'rs' : second === '[' ? 'ts' : 'ss'];
}

function queryOf(text: string, { arch, kind, type, shape }: Filters): Query {
  const opcode = opcodeIn(text);
  const query: Query = { archs: arch ? [arch] : [], types: type ? [type] : [], shapes: [], words: [], kind, opcode };
  const joined = text
    .replace(/\ba in reg\w*/i, 'rs')
    .replace(/\ba in (tmem|tensor memory)/i, 'ts')
    .replace(/\((\d+), *(\d+), *(\d+)\)/g, ' $1x$2x$3 ');
  for (const word of [shape?.replace(/\s/g, ''), ...(opcode ? [] : joined.split(/[\s,<>(){};]+/))]) {
    if (!word) continue;
    const [version, asShape, asType] = [
      /^sm_(\d+)[af]?$/i.exec(word),
      shapeIn(word),
      typeSpelled(word) ?? typeSpelled(word.toLowerCase()),
    ];
    if (version) query.archs.push(Number(version[1]));
    else if (asShape) query.shapes.push(asShape);
    else if (asType) query.types.push(asType);
    else query.words.push(word.toLowerCase().replace(/^(?:cutlass\.|cute(?:::|\.)|nvgpu\.)+/, ''));
  }
  if (opcode) query.words.push(...sourceOfA(text, opcode));
  return query;
}

function typesOf(entry: Entry): readonly (ScalarType | number | undefined)[] {
  if (entry.kind === 'smem') return [entry.type];
  return entry.kind === 'copy' ? entry.args : [entry.elements.a, entry.elements.b, entry.types.c, entry.scale?.type];
}

/** Words that people search by, and that no name has. */
function tagsOf(entry: Entry): string {
  if (entry.kind === 'smem') return 'smem shared swizzle';
  if (entry.kind === 'copy') return `copy ${entry.instruction}`;
  const inputs = [entry.elements.a, entry.elements.b].map(
    ({ category, bits, name }) => `${category === 'float' && !name.startsWith('bf') ? 'fp' : ''}${bits}`,
  );
  return `mma ${inputs.join(' ')} ${entry.sparsity ? 'sparse' : 'dense'} ${entry.scale ? 'block-scaled' : ''} ${entry.ctaGroup ? `umma ${entry.ctaGroup}sm` : ''}`;
}

function hasWord(entry: Entry, word: string): boolean {
  const generation = GENERATIONS.get(word);
  if (generation)
    return generation.includes(entry.kind === 'smem' ? (entry.family.startsWith('UMMA') ? 100 : 90) : entry.arch);
  const text = `${entry.name} ${entry.kind === 'smem' ? '' : entry.ptx} ${tagsOf(entry)}`;
  // `rs` and `ss` are parts of other words too.
  if (/^[a-z]{1,2}$/.test(word))
    return text
      .toLowerCase()
      .split(/[^a-z\d]/)
      .some((part) => part.startsWith(word));
  return (
    text.toLowerCase().includes(word) ||
    (/op$|^warp|^cpasync/.test(word) && !!dslSpelling(entry)?.toLowerCase().includes(word))
  );
}

function fits(entry: Entry, { types, shapes, words }: Query): boolean {
  return (
    shapes.every(
      (shape) =>
        entry.kind === 'mma' && shape.every((extent, mode) => (extent ?? entry.shape[mode]) === entry.shape[mode]),
    ) &&
    types.every((type) => typesOf(entry).includes(type)) &&
    words.every((word) => hasWord(entry, word))
  );
}

/** The instances worth trying: those of the shape asked for, with the types that were asked for first. */
function candidates(member: Member, { shapes, types }: Query): Iterable<Entry> {
  return instances(member, ({ name, kind, choices }: Parameter): readonly OpArgument[] | undefined => {
    const extent = shapes.map((shape) => shape['MN'.indexOf(name)]).find((given) => given !== undefined);
    if (extent !== undefined) return [extent];
    if (kind === 'type')
      return choices.toSorted(
        (x, y) => Number(types.includes(y as ScalarType)) - Number(types.includes(x as ScalarType)),
      );
    return name === 'M' || name === 'VS' ? choices : undefined;
  });
}

/** N = 128 stands for wgmma, and one repeat for a TMEM copy. */
function usualFirst({ members, section }: Family): readonly Member[] {
  const usual = section === 'wgmma' ? members.filter((member) => memberNumber(member) === 128) : [];
  return [...usual, ...members];
}

function hitsOf(query: Query, exact: boolean): Hit[] {
  const { opcode, archs, kind } = query;
  const isInstruction = (entry: Entry): boolean => {
    const match = opcode && entry.kind !== 'smem' && matchOpcode(opcode, entry.ptx);
    return !opcode || (exact ? match === 'exact' : !!match);
  };
  // Members of a family differ in one number, so without one in the query the first speaks for all.
  const namesNumber = !!opcode || query.shapes.length > 0 || query.words.some((word) => /\d/.test(word));
  return families().flatMap((family): Hit[] => {
    const sample = firstInstance(family.members[0]);
    if ((kind ?? sample.kind) !== sample.kind || !archs.every((arch) => runsOn(sample, arch))) return [];
    if (opcode && (sample.kind === 'smem' || !sample.ptx.startsWith(opcode.name))) return [];
    for (const member of usualFirst(family).slice(0, namesNumber ? undefined : 1))
      for (const entry of candidates(member, query))
        if (isInstruction(entry) && fits(entry, query)) return [{ family, entry }];
    return [];
  });
}

/** The first atom that the text spells in full, wherever it stands: in a pasted line of C++, say, or of Python. */
function spelledIn(text: string): Entry | undefined {
  for (const [spelling, name] of text.matchAll(/([\w:]+)\s*<[^<>]*>|[\w.]+Op\s*\((?:[^()]|\([^()]*\))*\)/g)) {
    const entry = name === undefined || isCatalogued(name) ? entryNamed(spelling) : undefined;
    if (entry) return entry;
  }
  const name = /[<({;=]/.test(text) ? text.match(/[\w:]+/g)?.find(isCatalogued) : undefined;
  return name === undefined ? undefined : entryNamed(name);
}

const MOST_QUERY_CHARACTERS = 4000;

/** The text may be words, a C++ or DSL spelling, or a PTX instruction. A whole spelling overrides the filters. */
export function search(text: string, filters: Filters = {}): Found {
  if (text.length > MOST_QUERY_CHARACTERS)
    return { hits: [], refusal: `A search may have at most ${MOST_QUERY_CHARACTERS} characters.` };
  try {
    const entry = spelledIn(text);
    if (entry) return { hits: [{ family: placeOf(entry)?.family, entry }] };
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
    return { hits: [], refusal: error.message };
  }
  const query = queryOf(text, filters);
  const exact = query.opcode ? hitsOf(query, true) : [];
  return { hits: exact.length > 0 ? exact : hitsOf(query, false) };
}
