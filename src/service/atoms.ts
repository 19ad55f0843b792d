import { CuteError } from '../algebra/error.ts';
import { architecturesOf } from '../atoms/catalogue/architecture.ts';
import { unqualified } from '../atoms/catalogue/catalogue.ts';
import { dslSpelling } from '../atoms/catalogue/dsl-spelling.ts';
import { entryNamed, families, listedInstances } from '../atoms/catalogue/family.ts';
import { warningOf } from '../atoms/catalogue/mma-element.ts';
import { opcodeIn } from '../atoms/catalogue/ptx-match.ts';
import { registersOf, summaryOf } from '../atoms/catalogue/record.ts';
import { search } from '../atoms/catalogue/search.ts';
import type { Entry } from '../atoms/catalogue/spelled.ts';

// The catalogue, as `cutescope atom` and the library give it.

const MOST_SUGGESTIONS = 5;

export const ptxOf = (entry: Entry): string | undefined => (entry.kind === 'smem' ? undefined : entry.ptx || undefined);

export interface Facts {
  readonly kind: Entry['kind'];
  readonly ptx?: string;
  readonly architectures: readonly string[];
  readonly registers?: Readonly<Record<string, string>>;
  readonly dsl?: string;
  readonly summary: string;
  readonly warning?: string;
}

export function factsOf(entry: Entry): Facts {
  return {
    kind: entry.kind,
    ptx: ptxOf(entry),
    architectures: architecturesOf(entry),
    registers: entry.kind === 'smem' ? undefined : registersOf(entry),
    dsl: dslSpelling(entry),
    summary: summaryOf(entry),
    warning: entry.kind === 'mma' ? warningOf(entry) : undefined,
  };
}

export function allEntries(): Entry[] {
  return families().flatMap(({ members }) => members.flatMap(listedInstances));
}

/** A template with no arguments stands for its listed instances, and a PTX instruction for the atoms that issue it. */
export function entriesNamed(text: string): readonly Entry[] {
  const members = /[<(]/.test(text) ? [] : families().flatMap((family) => family.members);
  const own = members.filter(({ name }) => unqualified(name) === unqualified(text.trim()));
  const member = own.find(({ name }) => text.includes(name)) ?? own[0];
  if (member) return listedInstances(member);
  const entry = entryNamed(text);
  if (entry) return [entry];
  const { hits } = search(text);
  if (opcodeIn(text) && hits.length > 0) return hits.map((hit) => hit.entry);
  const near = hits.slice(0, MOST_SUGGESTIONS).map((hit) => hit.entry.name);
  const wayOut = near.length > 0 ? `These come close: ${near.join('; ')}` : 'Run "cutescope atom" for the list';
  throw new CuteError(`there is no atom "${text.slice(0, 200)}". ${wayOut}`);
}
