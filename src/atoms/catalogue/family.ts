import { unlessRefused } from '../../algebra/error.ts';
import { allDefinitions } from './catalogue.ts';
import { combinations } from './definition.ts';
import { dslOnlyOperations, dslSpelled } from './dsl-spelling.ts';
import type { OpArgument, Parameter } from './operation.ts';
import { type Entry, SMEM_FAMILIES, SMEM_TYPES, findEntry, spelledEntry } from './spelled.ts';

/** A class or a class template. */
export interface Member {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  /** Undefined if no such atom exists. */
  build(args: readonly OpArgument[]): Entry | undefined;
}

/** One line of the catalogue: a member, or those whose names differ only in one number. */
export interface Family {
  /** With `N` in place of that number. */
  readonly label: string;
  readonly section: Section;
  readonly members: readonly Member[];
}

export const SECTIONS = [
  'mma.sync',
  'wgmma',
  'tcgen05.mma',
  'One thread’s MMAs',
  'ldmatrix and stmatrix',
  'cp.async and TMA',
  'TMEM copies',
  'Other copies',
  'Shared-memory layouts',
] as const;

export type Section = (typeof SECTIONS)[number];

function sectionOf(entry: Entry): Section {
  if (entry.kind === 'smem') return 'Shared-memory layouts';
  const { ptx } = entry;
  if (entry.kind === 'mma') return SECTIONS.find((section) => ptx.startsWith(section)) ?? 'One thread’s MMAs';
  if (/^(ld|st)matrix/.test(ptx)) return 'ldmatrix and stmatrix';
  return ptx.startsWith('cp.') ? 'cp.async and TMA' : ptx.startsWith('tcgen05') ? 'TMEM copies' : 'Other copies';
}

/** wgmma's N, and the repeats of a TMEM load or store. */
const NUMBER = /(?<=_64x)\d+(?=x)|(?<=dp\d+b)\d+(?=x)/;

export function memberNumber({ name }: Member): number | undefined {
  const found = NUMBER.exec(name);
  return found ? Number(found[0]) : undefined;
}

/** `choose` gives the arguments to try for each parameter. Those that it leaves open take their first choice. */
export function* instances(
  member: Member,
  choose: (parameter: Parameter) => readonly OpArgument[] | undefined,
): Generator<Entry> {
  const lists = member.parameters.map((parameter) => choose(parameter) ?? [parameter.fallback ?? parameter.choices[0]]);
  for (const args of combinations(lists)) {
    const entry = member.build(args);
    if (entry) yield entry;
  }
}

export function firstInstance(member: Member): Entry {
  const [first] = instances(member, ({ kind, choices }) => (kind === 'type' ? choices : undefined));
  return first;
}

function named(name: string, parameters: readonly Parameter[] = []): Member {
  return { name, parameters, build: (args) => unlessRefused(() => findEntry(name, args)) };
}

let all: readonly Family[] | undefined;

export function families(): readonly Family[] {
  if (all) return all;
  const members = [
    ...allDefinitions().map(({ name, parameters }) => named(name, parameters)),
    ...dslOnlyOperations().map((op): Member => ({ name: op.name, parameters: [], build: () => op })),
    ...SMEM_FAMILIES.toSorted().map((name) => named(name, [{ name: 'T', kind: 'type', choices: SMEM_TYPES }])),
  ];
  const byLabel = new Map<string, Member[]>();
  for (const member of members) {
    const label = member.name.replace(NUMBER, 'N');
    if (!byLabel.get(label)?.push(member)) byLabel.set(label, [member]);
  }
  const found = [...byLabel].map(([label, own]) => ({
    label,
    section: sectionOf(firstInstance(own[0])),
    members: own,
  }));
  return (all = SECTIONS.flatMap((section) => found.filter((family) => family.section === section)));
}

/** The family and the member that an entry is an instance of. */
export function placeOf(entry: Entry): { family: Family; member: Member } | undefined {
  for (const name of [entry.name, entry.family]) {
    const family = families().find(({ label }) => label === name.replace(NUMBER, 'N'));
    const member = family?.members.find((candidate) => candidate.name === name);
    if (family && member) return { family, member };
  }
  return undefined;
}

/** By its C++ or DSL spelling. Throws a CuteError for arguments that the real one refuses. */
export function entryNamed(text: string): Entry | undefined {
  return spelledEntry(text) ?? dslSpelled(text);
}

/**
 * The instances that stand for a member in a listing: every one, but for the optional parameters. tcgen05's would be too
 * many, so there the shape, the types and the majors vary in turn, the last two at N = 128.
 */
export function listedInstances(member: Member): Entry[] {
  const varying = (test: (parameter: Parameter) => boolean): Entry[] => [
    ...instances(member, (parameter) => {
      if (test(parameter) || parameter.name === 'M' || parameter.name === 'VS') return parameter.choices;
      return parameter.name === 'N' ? [128] : undefined;
    }),
  ];
  const isMajor = ({ name }: Parameter): boolean => name.startsWith('Major');
  if (!member.parameters.some(({ name }) => name === 'N')) {
    const mixed =
      member.name === 'UniversalFMA'
        ? ['half_t', 'bfloat16_t'].map((type) => spelledEntry(`UniversalFMA<float, ${type}>`)!)
        : [];
    return [...varying(({ kind, fallback }) => fallback === undefined || kind === 'integer'), ...mixed];
  }
  return [
    ...new Set([
      ...varying(({ name }) => name === 'N'),
      ...varying(({ kind }) => kind === 'type'),
      ...varying(isMajor),
    ]),
  ];
}

/** The entry with one argument changed. If that does not exist, one other argument gives way, to its nearest choice. */
export function withArgument(
  member: Member,
  args: readonly OpArgument[],
  at: number,
  arg: OpArgument,
): Entry | undefined {
  const wanted = args.with(at, arg);
  let entry = member.build(wanted);
  for (const [i, { choices }] of member.parameters.entries()) {
    const distance = (choice: OpArgument): number => Math.abs(choices.indexOf(choice) - choices.indexOf(args[i]));
    if (i !== at && !entry)
      for (const choice of choices.toSorted((x, y) => distance(x) - distance(y)))
        entry ??= member.build(wanted.with(i, choice));
  }
  return entry;
}
