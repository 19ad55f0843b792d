import { type ReactElement, useEffect, useMemo, useRef } from 'react';
import { SM_VERSIONS, architecturesOf } from '../../atoms/catalogue/architecture.ts';
import { unqualified } from '../../atoms/catalogue/catalogue.ts';
import { type Family, SECTIONS, placeOf } from '../../atoms/catalogue/family.ts';
import { type Found, type Hit, search } from '../../atoms/catalogue/search.ts';
import type { Entry } from '../../atoms/catalogue/spelled.ts';
import { typeSpelled } from '../../numerics/data-type.ts';
import { Picker, TextField } from '../controls/fields.tsx';
import { moveFocus } from '../controls/focus.ts';
import { type Settings, settings } from './settings.ts';

const TYPES = 'f64 f32 tf32 f16 bf16 e4m3 e5m2 e3m2 e2m3 e2m1 ue8m0 ue4m3 s32 s8 u8 s4 u4 b1'.split(' ');
const NO_FILTERS = { query: '', arch: undefined, kind: undefined, type: undefined, shape: '' };

type Search = Pick<Settings, keyof typeof NO_FILTERS>;

let latest: { key: string; found: Found } | undefined;

function find({ query, arch, kind, type, shape }: Search): Found {
  const key = JSON.stringify([query, arch, kind, type, shape]);
  if (latest?.key !== key)
    latest = { key, found: search(query, { arch, kind, shape, type: type ? typeSpelled(type) : undefined }) };
  return latest.found;
}

/** Narrowing the list moves to the first atom that fits, unless the shown one's family still does. */
function narrow(change: Partial<Search>, shown: Family | undefined): void {
  const next = { ...settings.get(), ...change };
  const { hits } = find(next);
  const isWider = Object.values(change).every((value) => !value);
  const hit = isWider ? undefined : (hits.find(({ family }) => family === shown) ?? hits[0]);
  settings.set({ ...change, ...(hit && { atom: hit.entry.name }) });
}

function Row({
  hit: { family, entry },
  isCurrent,
  isStop,
}: {
  hit: Hit;
  isCurrent: boolean;
  isStop: boolean;
}): ReactElement {
  const label = family?.label ?? entry.name;
  const [first, ...others] = architecturesOf(entry);
  return (
    <li>
      <button
        type="button"
        title={label}
        aria-current={isCurrent}
        tabIndex={isStop ? 0 : -1}
        onClick={() => isCurrent || settings.set({ atom: entry.name })}
      >
        <code>
          {entry.kind === 'smem' ? label : label.includes('(') ? label.replaceAll('cutlass.', '') : unqualified(label)}
        </code>
        <span>{others.length > 0 ? `${first}…` : first}</span>
      </button>
    </li>
  );
}

export function Catalogue({ shown }: { readonly shown: Entry | undefined }): ReactElement {
  const state = settings.use();
  const { hits, refusal } = find(state);
  const isEmpty = hits.length === 0 && state.query.trim() !== '';
  const hidden = useMemo(() => (isEmpty ? search(state.query).hits.length : 0), [isEmpty, state.query]);
  const current = useMemo(() => shown && placeOf(shown)?.family, [shown]);
  const list = useRef<HTMLDivElement>(null);
  useEffect(
    () => void list.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest' }),
    [current, hits],
  );
  const set = (change: Partial<Search>): void => narrow(change, current);
  const stop = hits.find(({ family }) => family === current) ?? hits[0];
  const isFiltered = Object.keys(NO_FILTERS).some((field) => state[field as keyof Search]);
  return (
    <section className="catalogue" aria-label="Catalogue">
      <div className="bar">
        <h2>Catalogue</h2>
        <span className="count" role="status">
          {hits.length === 1 ? '1 family' : `${hits.length} families`}
        </span>
        <span className="spacer" />
        <button type="button" className="quiet" disabled={!isFiltered} onClick={() => set(NO_FILTERS)}>
          Clear
        </button>
      </div>
      <div className="atom-filters" role="search">
        <input
          type="search"
          aria-label="Search the atoms"
          placeholder="Name, PTX, or: hopper bf16"
          spellCheck={false}
          value={state.query}
          onChange={({ target }) => set({ query: target.value })}
        />
        <Picker
          label="GPU"
          value={state.arch}
          choices={[[undefined, 'any'], ...SM_VERSIONS.map((version) => [version, `sm_${version}`] as const)]}
          onChange={(arch) => set({ arch })}
        />
        <Picker<Settings['kind']>
          label="Kind"
          value={state.kind}
          choices={[
            [undefined, 'any'],
            ['mma', 'MMA'],
            ['copy', 'copy'],
            ['smem', 'layout'],
          ]}
          onChange={(kind) => set({ kind })}
        />
        <Picker
          label="Type"
          value={state.type}
          choices={[[undefined, 'any'], ...TYPES.map((type) => [type, type] as const)]}
          onChange={(type) => set({ type })}
        />
        <label className="field">
          <span>Shape</span>
          <TextField label="Shape" placeholder="16x8x*" value={state.shape} onChange={(shape) => set({ shape })} />
        </label>
      </div>
      <div
        className="scroll atom-list"
        ref={list}
        onKeyDown={(event) => moveFocus(event, 'button', ['ArrowUp', 'ArrowDown'])?.click()}
      >
        {hits.length === 0 && (
          <p className="hint" role="alert">
            {hidden > 0 ? (
              <>
                The filters hide {hidden === 1 ? 'the family that matches' : `${hidden} families that match`}.{' '}
                <button type="button" className="link" onClick={() => set({ ...NO_FILTERS, query: state.query })}>
                  Clear the filters
                </button>
              </>
            ) : (
              (refusal ?? 'No atom fits. CuTe has an atom for most instructions, but not for all that PTX has.')
            )}
          </p>
        )}
        {SECTIONS.map((section) => {
          const own = hits.filter(({ family }) => (family?.section ?? 'tcgen05.mma') === section);
          return (
            own.length > 0 && (
              <div key={section}>
                <h3>{section}</h3>
                <ul>
                  {own.map((hit) => (
                    <Row
                      key={hit.family?.label ?? ''}
                      hit={hit}
                      isCurrent={hit.family === current}
                      isStop={hit === stop}
                    />
                  ))}
                </ul>
              </div>
            )
          );
        })}
      </div>
    </section>
  );
}
