import { CuteError } from '../algebra/error.ts';
import { architecturesOf } from '../atoms/catalogue/architecture.ts';
import { families, firstInstance } from '../atoms/catalogue/family.ts';
import { headerOf, traitsOf } from '../atoms/catalogue/record.ts';
import { search } from '../atoms/catalogue/search.ts';
import type { Entry } from '../atoms/catalogue/spelled.ts';
import { allEntries, entriesNamed, factsOf, ptxOf } from '../service/atoms.ts';
import { type Command, EXIT, UsageError, parseCommandLine } from './command.ts';

function recordOf(entry: Entry): object {
  return { name: entry.name, header: headerOf(entry), ...traitsOf(entry), ...factsOf(entry) };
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
      process.stdout.write(values.json ? json(allEntries()) : list());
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
