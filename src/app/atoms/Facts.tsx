import type { ReactElement } from 'react';
import { factsOf } from '../../analysis/atoms/comparison.ts';
import { hasCpp } from '../../analysis/atoms/source.ts';
import { dslSpelling } from '../../atoms/catalogue/dsl-spelling.ts';
import { headerOf } from '../../atoms/catalogue/record.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';

const LABELS: Readonly<Record<string, string>> = {
  ptx: 'PTX',
  architectures: 'GPUs',
  registers: 'Registers',
  shape_mnk: 'Shape_MNK',
  thr_id: 'ThrID',
  a: 'ALayout',
  b: 'BLayout',
  c: 'CLayout',
  e: 'ELayout',
  sfa: 'SFALayout',
  sfb: 'SFBLayout',
  sf_vec_size: 'SFVecSize',
  types: 'Types',
  src: 'SrcLayout',
  dst: 'DstLayout',
  ref: 'RefLayout',
  val_id: 'ValID',
  layout: 'Layout',
  position_independent: 'On offsets',
};

export function factLabel(field: string): string {
  return LABELS[field] ?? field;
}

function List({ facts }: { readonly facts: readonly (readonly [string, string | undefined])[] }): ReactElement {
  return (
    <dl className="atom-facts">
      {facts.map(
        ([label, text]) =>
          text && (
            <div key={label} data-fact={label}>
              <dt>{label}</dt>
              <dd>
                <code>{text}</code>
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

const MAIN = ['ptx', 'architectures', 'registers'];

export function Facts({ entry }: { readonly entry: Entry }): ReactElement {
  const facts = factsOf(entry);
  const main = MAIN.map((field) => [factLabel(field), facts.get(field)] as const);
  return <List facts={[...main, ['C++', hasCpp(entry) ? undefined : 'none'], ['DSL', dslSpelling(entry) ?? 'none']]} />;
}

/** As CuTe prints them. */
export function Traits({ entry }: { readonly entry: Entry }): ReactElement {
  const traits = [...factsOf(entry)]
    .filter(([field]) => !MAIN.includes(field))
    .map(([field, text]) => [factLabel(field), text] as const);
  return (
    <section aria-label="Traits">
      <h3>Traits</h3>
      <List facts={[...traits, ['Header', headerOf(entry)]]} />
    </section>
  );
}
