import { type ReactElement, useMemo } from 'react';
import { argumentSpelling } from '../../atoms/catalogue/definition.ts';
import { memberNumber, placeOf, withArgument } from '../../atoms/catalogue/family.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';
import { Picker } from '../controls/fields.tsx';
import { settings } from './settings.ts';

interface Choice {
  readonly label: string;
  /** The atom that each option leads to, and its text. */
  readonly options: readonly (readonly [atom: string, text: string])[];
}

function choicesOf(entry: Entry): Choice[] {
  const place = placeOf(entry);
  if (!place) return [];
  const { family, member } = place;
  const args = entry.kind === 'smem' ? [entry.type] : entry.args;
  const option = (other: Entry | undefined, text: string): Choice['options'] => (other ? [[other.name, text]] : []);
  const siblings = family.members.flatMap((sibling) => option(sibling.build(args), `${memberNumber(sibling)}`));
  const own = member.parameters.map((parameter, i) => {
    const choices = parameter.choices.includes(args[i]) ? parameter.choices : [args[i], ...parameter.choices];
    const ordered = parameter.kind === 'integer' ? choices.toSorted((x, y) => Number(x) - Number(y)) : choices;
    const options = ordered.flatMap((arg) =>
      option(
        arg === args[i] ? entry : withArgument(member, args.slice(0, member.parameters.length), i, arg),
        argumentSpelling(arg, parameter).replace(/.*::/, ''),
      ),
    );
    return { label: parameter.name, options };
  });
  return [{ label: entry.kind === 'mma' ? 'N' : 'Repeats', options: siblings }, ...own].filter(
    ({ options }) => options.length > 1,
  );
}

/** A picker for each template argument that can change. */
export function Arguments({ entry }: { readonly entry: Entry }): ReactElement | null {
  const choices = useMemo(() => choicesOf(entry), [entry]);
  if (choices.length === 0) return null;
  return (
    <div className="atom-controls" role="group" aria-label="Arguments">
      {choices.map(({ label, options }) => (
        <Picker
          key={label}
          label={label}
          value={entry.name}
          choices={options}
          onChange={(atom) => settings.set({ atom })}
        />
      ))}
    </div>
  );
}
