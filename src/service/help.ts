import { allDefinitions, findOperation, unqualified } from '../atoms/catalogue/catalogue.ts';
import { scalarType, scalarTypeNames } from '../numerics/scalar-type.ts';
import { LibraryTemplate } from '../languages/cpp/types/library-template.ts';
import { fixedNames } from '../languages/cpp/builtins/names.ts';
import '../entries/cpp/run.ts';
import { Builtin } from '../cute/builtin.ts';
import { cuteFunctions } from '../cute/table.ts';
import type { HelpEntry } from '../machine/report.ts';

/** The library's names, for completion and hover help. */
export function helpEntries(): readonly HelpEntry[] {
  const described = [...cuteFunctions.values(), ...fixedNames().values()].flatMap((entry): HelpEntry[] => {
    if (entry instanceof LibraryTemplate)
      return [{ name: entry.name, kind: 'type', signature: entry.signature, text: entry.help }];
    if (!(entry instanceof Builtin)) return [];
    const { name, signature, help } = entry.definition;
    return [
      { name: name.replace(/^\./, ''), kind: name.startsWith('.') ? 'method' : 'function', signature, text: help },
    ];
  });
  const atoms = allDefinitions().map(({ name, parameters }): HelpEntry => {
    const op = parameters ? undefined : findOperation(name);
    return {
      name: unqualified(name),
      kind: 'atom',
      signature: op ? op.ptx || name : `${name}<${parameters?.map((parameter) => parameter.name).join(', ')}>`,
      text: op?.summary ?? 'An instruction, for the arguments that it is given. The Atoms page draws it.',
    };
  });
  const types = scalarTypeNames()
    .filter((name) => name.endsWith('_t'))
    .map((name): HelpEntry => {
      const type = scalarType(name);
      return {
        name,
        kind: 'type',
        signature: name,
        text: `A ${type?.category === 'float' ? 'floating-point' : 'whole'} number of ${type?.bits} bits.`,
      };
    });
  return [...described.filter(({ text }) => text !== ''), ...atoms, ...types];
}
