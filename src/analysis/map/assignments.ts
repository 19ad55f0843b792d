import { encloses } from '../../machine/span.ts';
import type { Access } from '../../machine/trace.ts';
import { Unknown } from '../../machine/value.ts';
import { BOOL } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { type Place, type Places, UNNAMED, storageOf, variable } from './places.ts';
import type { Statements } from './statement.ts';
import { type End, type Site, type Step, accessPlace, isRead } from './steps.ts';
import { declared, isInLibrary, variableOf } from './variables.ts';

// The steps of plain loads and stores. Each joins its array to the arrays and variables that its statement names.

/** A place in the source, then the call that leads there, and so on up to the kernel. */
function outwards({ span, path }: Site): Site[] {
  const { call } = path;
  return [
    { span, path },
    ...(call && call.from.launch === path.launch ? outwards({ span: call.span, path: call.from }) : []),
  ];
}

export function assignmentSteps(accesses: readonly Access[], places: Places, statements: Statements): Step[] {
  const loaded = new Set<string>();
  /** The registers that a name stands for. With `anyKind`, an integer counts too. */
  const registers = (name: string, { span, path }: Site, anyKind: boolean): Place[] => {
    const record = declared(path, name, span);
    const place = record && variableOf(record, places);
    if (!place) return [];
    const [{ value }] = record.samples;
    const pointer = storageOf(value);
    // Predicates choose what is stored, and are no part of it.
    const isData = pointer
      ? pointer.type !== BOOL
      : loaded.has(name) ||
        (record.role !== 'parameter' &&
          (value instanceof Unknown || (value instanceof Scalar && value.type.category === 'float')));
    return anyKind || isData ? [place] : [];
  };
  const targetOf = (load: Access): Place => {
    for (const site of outwards(load)) {
      const named = statements.targetsOf(site.span).flatMap((name) => registers(name, site, true));
      const [place] = [
        ...named,
        ...statements
          .namesWithin(site.span)
          .flatMap((name) => registers(name, site, false))
          .filter(({ bits }) => bits > 0),
      ];
      if (place) return place;
    }
    return variable(UNNAMED);
  };
  const endOf = (access: Access): End => {
    const binding = places.bindingOf(access.instructions[0]?.tensor);
    return { place: accessPlace(places, access), accesses: [access], binding };
  };
  const stepAt = (access: Access): Pick<Step, 'span' | 'path' | 'time'> => ({
    span: access.span,
    path: access.path,
    time: access.instructions.at(0)?.time ?? access.lacksFrom ?? 0,
  });

  const [loads, stores] = [true, false].map((reads) => accesses.filter((access) => isRead(access) === reads));
  const values = new Map(stores.map((store) => [store, statements.valueOf(store.span)]));
  const feeds = (load: Access, store: Access): boolean =>
    outwards(load).some(
      ({ span, path }) =>
        path === store.path &&
        (encloses(values.get(store) ?? store.span, span) || (encloses(span, store.span) && encloses(store.span, span))),
    );
  const loadSteps = loads
    .filter((load) => !stores.some((store) => feeds(load, store)))
    .flatMap((load): Step[] => {
      const place = targetOf(load);
      loaded.add(place.name);
      const from = endOf(load);
      // One word that all threads pass to a call, such as a length or an address in tensor memory, is no data.
      const { type } = load.pointer;
      const isInteger = 'category' in type && type.category !== 'float';
      const isSetting =
        place.name === UNNAMED &&
        (from.place.space === 'shared' ? from.place.extents.length === 0 : isInteger) &&
        load.instructions.every(({ at }) => typeof at === 'number');
      return isSetting ? [] : [{ ...stepAt(load), from: [from], to: [{ place, accesses: [] }] }];
    });
  const storeSteps = stores.map((store): Step => {
    if (statements.isClearing(store.span)) return { ...stepAt(store), from: [], to: [endOf(store)] };
    const direct = loads.filter((load) => feeds(load, store)).map(endOf);
    let [names, sources, isComputed]: [string[], Place[], boolean] = [
      statements.namesWithin(values.get(store) ?? store.span),
      [],
      isInLibrary(store),
    ];
    for (const [depth, site] of outwards(store).entries()) {
      if (depth > 0) names = statements.namesWithin(site.span);
      const records = names.flatMap((name) => declared(site.path, name, site.span) ?? []);
      sources = names.flatMap((name) => registers(name, site, false));
      isComputed ||= records.some(({ samples: [{ value }] }) => !storageOf(value));
      if (sources.length + direct.length > 0 || !records.some(({ role }) => role === 'parameter')) break;
    }
    const from = [...sources.map((place) => ({ place, accesses: [] })), ...direct];
    return { ...stepAt(store), from, to: [endOf(store)], isComputed: isComputed && from.length === 0 };
  });
  return [...loadSteps, ...storeSteps];
}
