import { CuteError } from '../algebra/error.ts';
import { architecturesOf } from '../atoms/catalogue/architecture.ts';
import { unqualified } from '../atoms/catalogue/catalogue.ts';
import { dslSpelling } from '../atoms/catalogue/dsl-spelling.ts';
import { entryNamed, families, firstInstance, listedInstances } from '../atoms/catalogue/family.ts';
import { headerOf, registersOf, summaryOf, traitsOf } from '../atoms/catalogue/record.ts';
import { warningOf } from '../atoms/catalogue/mma-element.ts';
import { opcodeIn } from '../atoms/catalogue/ptx-match.ts';
import { search } from '../atoms/catalogue/search.ts';
import type { Entry } from '../atoms/catalogue/spelled.ts';
import { type Command, EXIT, UsageError, parseCommandLine } from './command.ts';

const MOST_SUGGESTIONS = 5;

const ptxOf = (entry: Entry): string | undefined => (entry.kind === 'smem' ? undefined : entry.ptx || undefined);

function recordOf(entry: Entry): object {
  return {
    name: entry.name,
    header: headerOf(entry),
    ...traitsOf(entry),
    kind: entry.kind,
    ptx: ptxOf(entry),
    architectures: architecturesOf(entry),
    registers: entry.kind === 'smem' ? undefined : registersOf(entry),
    dsl: dslSpelling(entry),
    summary: summaryOf(entry),
    warning: entry.kind === 'mma' ? warningOf(entry) : undefined,
  };
}

function page(entry: Entry): string {
  const { name, summary, ...fields } = recordOf(entry) as Record<string, string | object | undefined>;
  const lines = Object.entries(fields).flatMap(([field, value]) => {
    if (value === undefined) return [];
    const parts = Array.isArray(value)
      ? value
      : typeof value === 'object'
        ? Object.entries(value).map((pair) => pair.join(' '))
        : [value];
    return parts.length > 0 ? `  ${field.padEnd(field.length > 14 ? 22 : 15)}${parts.join(', ')}\n` : [];
  });
  return `${name}\n  ${summary}\n${lines.join('')}`;
}

function table(entries: readonly (readonly [label: string, entry: Entry])[]): string {
  const width = Math.min(64, Math.max(...entries.map(([label]) => label.length)));
  const line = (label: string, entry: Entry): string =>
    `${label.padEnd(width)}  ${architecturesOf(entry).join(' ').padEnd(8)}  ${ptxOf(entry) ?? ''}`;
  return entries.map(([label, entry]) => `${line(label, entry).trimEnd()}\n`).join('');
}

function list(): string {
  const members = families().flatMap((family) => family.members);
  return table(
    members.map((member) => {
      const required = member.parameters.filter(({ fallback }) => fallback === undefined).map(({ name }) => name);
      return [
        member.parameters.length > 0 ? `${member.name}<${required.join(', ')}>` : member.name,
        firstInstance(member),
      ];
    }),
  );
}

/** A template with no arguments stands for its listed instances, and a PTX instruction for the atoms that issue it. */
function entriesNamed(text: string): readonly Entry[] {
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

export const atomCommand: Command = {
  name: 'atom',
  usage: 'atom [NAME]… [--json] [--search TEXT]',
  summary:
    'The list of MMA, copy and shared-memory atoms, or the traits of those named in C++, in the DSL or by their PTX.',
  run(args) {
    const { values, words, rest } = parseCommandLine(args, { json: { type: 'boolean' }, search: { type: 'string' } });
    const names = [...words, ...rest];
    if (names.length > 0 && values.search !== undefined) throw new UsageError('give either names or --search');
    const json = (entries: readonly Entry[]): string =>
      entries.map((entry) => `${JSON.stringify(recordOf(entry))}\n`).join('');
    let status: number = EXIT.fine;
    const fail = (message: string): void => {
      process.stderr.write(`error: ${message}\n`);
      status = EXIT.finding;
    };
    if (values.search !== undefined) {
      const { hits, refusal } = search(values.search);
      const entries = hits.map(({ entry }) => entry);
      if (entries.length === 0) fail(refusal ?? 'no atom matches the search');
      else process.stdout.write(values.json ? json(entries) : table(entries.map((entry) => [entry.name, entry])));
    } else if (names.length === 0) {
      process.stdout.write(
        values.json ? json(families().flatMap(({ members }) => members.flatMap(listedInstances))) : list(),
      );
    }
    for (const name of names) {
      try {
        const entries = entriesNamed(name);
        process.stdout.write(values.json ? json(entries) : entries.map(page).join(''));
      } catch (error) {
        if (!(error instanceof CuteError)) throw error;
        fail(error.message);
      }
    }
    return status;
  },
};
