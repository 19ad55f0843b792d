import { _ } from '../../../algebra/int-tuple.ts';
import { PointerFlag } from '../../../algebra/layout.ts';
import { Builtin } from '../../../cute/builtin.ts';
import { isRealFunction } from '../../../cute/math.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { ValueType, isType } from '../../../machine/type.ts';
import { LAYOUT_LEFT, LAYOUT_RIGHT, type Result, type Value } from '../../../machine/value.ts';
import { BOOL, INT, scalarType } from '../../../numerics/scalar-type.ts';
import { assumedFunctions } from '../compile/assumption.ts';
import type { Context } from '../compile/context.ts';
import type { LibrarySyntax } from '../syntax/ast.ts';
import type { HeaderDeclaration } from '../syntax/header.ts';
import { LibraryTemplate } from '../types/library-template.ts';
import { Namespace } from '../types/scope.ts';
import { atomName, atomTypes } from './atom-names.ts';
import { selectorDefinitions } from './atom-selectors.ts';
import { cudaName, deviceExtremes, isCudaType } from './cuda-names.ts';
import { cudaFunctions } from './cuda.ts';
import { layoutIntrinsics } from './cutlass-layout-intrinsics.ts';
import { numberIntrinsics } from './cutlass-number-intrinsics.ts';
import { OPTIONAL_SPACE, builtInHeaders } from './headers.ts';
import { intrinsics } from './intrinsics.ts';
import { libcFunctions, libcValues } from './libc.ts';
import { tiledMmaMaker } from './own-atoms.ts';
import { headerName, headerNamespace, innerPath, preludeName } from './prelude.ts';
import { referenceFunctions } from './references.ts';
import { streamFunctions, streamValues } from './stream.ts';
import { tensorMapIntrinsic } from './tensor-map.ts';
import { walkIntrinsics } from './tile-iterator-intrinsics.ts';
import { libraryTraits } from './traits.ts';
import { libraryTypes } from './types.ts';
import { wmmaIntrinsics } from './wmma.ts';

// What a name means if the program does not declare it. A paste may have left `using namespace cute` behind, so
// every library name is also found unqualified.

/** The namespaces of CuTe whose names are the catalogue's. It tells them apart by the last one only. */
const ATOM_SPACE = /^(lazy|GMMA|UMMA|TMEM|TMA|SM(90|100|103|120))$/;
/** These are too common as words to be taken for namespaces unless they follow another. */
const INNER_ATOM_SPACE = /^(SPARSE|BLOCKSCALED|LOAD|STORE|UTCCP|LOAD_STAT)$/;

/** The namespaces that have the standard library's names. */
const STANDARD_SPACE = /^(std|thrust|cuda::std|cutlass::platform)$/;

/** The functions of CuTe that the other libraries have too, with the same meaning. */
const SHARED_FUNCTIONS =
  /^(min|max|gcd|lcm|get|make_tuple|tuple_cat|apply|ceil_div|round_up|raw_pointer_cast|printf|abs|popcount|bit_width|has_single_bit|countr_zero|isfinite|isnan|isinf)$/;

let table: ReadonlyMap<string, Value> | undefined;

/** Built on first use, since these modules and the interpreter import each other. */
export function fixedNames(): ReadonlyMap<string, Value> {
  if (table) return table;
  const [left, right, underscore] = [LAYOUT_LEFT, LAYOUT_RIGHT, _].map((example) => new ValueType(example));
  return (table = new Map<string, Value>([
    ...Object.entries({
      _,
      X: underscore,
      Underscore: underscore,
      LayoutLeft: left,
      GenColMajor: left,
      LayoutRight: right,
      GenRowMajor: right,
    }),
    ...Object.entries({
      true_type: new ValueType(1, BOOL),
      false_type: new ValueType(0, BOOL),
      smem_ptr_flag: new ValueType(new PointerFlag(1)),
    }),
    ...Object.entries({ ...libcValues, ...streamValues }),
    ...atomTypes(),
    ...[...libraryTypes, ...libraryTraits].map((entry) => [entry.name, entry] as const),
    ...[
      ...libcFunctions,
      ...intrinsics,
      ...referenceFunctions,
      ...numberIntrinsics,
      ...layoutIntrinsics,
      ...walkIntrinsics,
      ...wmmaIntrinsics,
      tensorMapIntrinsic,
      ...streamFunctions,
      ...cudaFunctions,
      ...assumedFunctions,
      ...selectorDefinitions(),
    ].map((definition) => [definition.name, new Builtin(definition)] as const),
  ]));
}

const staticIntegers = new Map<string, ValueType>();

/** `_8` and `_m8`. */
function staticInteger(name: string): ValueType | undefined {
  const match = name[0] === '_' ? /^_(m?)(\d{1,9})$/.exec(name) : null;
  if (match && !staticIntegers.has(name))
    staticIntegers.set(name, new ValueType(match[1] ? -match[2] : Number(match[2]), INT));
  return staticIntegers.get(name);
}

export function builtInName(name: string): Value | undefined {
  return fixedNames().get(name) ?? staticInteger(name) ?? scalarType(name) ?? atomName(name);
}

/** The library's namespace `name` directly inside the one at `path`. */
export function libraryNamespace(cx: Context, path: string, name: string): Namespace | undefined {
  const inCute = path === '' || /^cute\b/.test(path);
  const own = inCute && ATOM_SPACE.test(name) ? `cute::${name}` : innerPath(path, name);
  if (path.startsWith('cute::') && INNER_ATOM_SPACE.test(name)) return new Namespace(name, undefined, path);
  const isBuiltIn = (inCute && ATOM_SPACE.test(name)) || STANDARD_SPACE.test(own) || own === 'cuda';
  return headerNamespace(cx, own) ?? (isBuiltIn ? new Namespace(name, undefined, own) : undefined);
}

/** The namespace that a fragment means by `name` in `name::member`, having left its outer ones behind. */
export function strayNamespace(cx: Context, name: string, member: string): Namespace | undefined {
  return remembered(cx, `${name} ${member}`, () => findStrayNamespace(cx, name, member));
}

function remembered<T extends Result | undefined>(cx: Context, key: string, find: () => T): T {
  const known = cx.libraryNames;
  let found = known.get(key) as T;
  // A name that is being declared is not there yet, so only a find is kept.
  if (found === undefined && (found = find()) !== undefined) known.set(key, found);
  return found;
}

function findStrayNamespace(cx: Context, name: string, member: string): Namespace | undefined {
  if (name === 'cg' || OPTIONAL_SPACE.test(name))
    return headerNamespace(cx, name === 'cg' ? 'cooperative_groups' : name);
  const named = [...builtInHeaders().index.namespaces].filter(
    ([path]) => (path === name || path.endsWith(`::${name}`)) && !OPTIONAL_SPACE.test(path),
  );
  const [path] = named.find(([, { names, inner }]) => names.has(member) || inner.has(member)) ?? named[0] ?? [];
  if (path !== undefined) return headerNamespace(cx, path);
  return libraryNamespace(cx, '', name) ?? libraryNamespace(cx, 'cutlass', name);
}

/** The same for a name alone: what the first namespace that has it declares. */
export function strayName(cx: Context, name: string): Result | undefined {
  const declarations = commonDeclarationsOf(name);
  const declaration = declarations.find(({ path }) => /^(cute|cutlass)\b/.test(path)) ?? declarations.at(0);
  if (declaration) return headerName(cx, declaration.path, name);
  return cx.arch < 90 ? undefined : builtInName(`${cx.arch < 100 ? 'GMMA' : 'UMMA'}::${name}`);
}

/** `path` is the namespace that the name was qualified with, or empty. */
export function libraryName(cx: Context, path: string, name: string): Result | undefined {
  if (name === '__func__' || name === '__FUNCTION__' || name === '__PRETTY_FUNCTION__') return cx.owner;
  return remembered(cx, path === '' ? name : `${path}::${name}`, () => findLibraryName(cx, path, name));
}

function findLibraryName(cx: Context, path: string, name: string): Result | undefined {
  const inCute = path === '' || path === 'cute';
  if (inCute && name === 'make_tiled_mma') return tiledMmaMaker();
  const key = `${path.replace(/^cute::/, '')}::${name}`;
  const isStandard = STANDARD_SPACE.test(path);
  if (OPTIONAL_SPACE.test(path) && !isStandard && !SHARED_FUNCTIONS.test(name))
    return headerName(cx, path, name) ?? libraryNamespace(cx, path, name);
  const qualified = inCute
    ? undefined
    : (cuteFunctions.get(key) ??
      builtInName(key) ??
      headerName(cx, path, name) ??
      (isStandard ? (builtInName(`std::${name}`) ?? headerName(cx, 'std', name)) : undefined));
  return (
    qualified ??
    (path === '' ? deviceExtremes.get(name) : undefined) ??
    (inCute || SHARED_FUNCTIONS.test(name) || isRealFunction(name) ? cuteFunctions.get(name) : undefined) ??
    builtInName(name) ??
    libraryNamespace(cx, path, name) ??
    preludeName(cx, name) ??
    cudaName(name)
  );
}

function syntaxOver(declared: (name: string) => readonly HeaderDeclaration[]): LibrarySyntax {
  return {
    isType(name) {
      const found = builtInName(name);
      if (found !== undefined) return isType(found) || (found instanceof LibraryTemplate && !name.endsWith('_v'));
      // In a fragment, `smem_ptr` is far more often a variable than CuTe's template.
      return isCudaType(name) || (!name.endsWith('_ptr') && declared(name)[0]?.kind === 'type');
    },
    isTemplate(name) {
      const found = fixedNames().get(name) ?? cuteFunctions.get(name) ?? atomName(name);
      return (
        found instanceof LibraryTemplate ||
        (found instanceof Builtin && (found.definition.signature.includes('<') || TAKES_INDICES.test(name))) ||
        declared(name).some(({ template }) => template)
      );
    },
    isConcept: (name) => builtInHeaders().index.declarations.get(name)?.[0].kind === 'concept',
    macrosOf: (path) => builtInHeaders().macrosOf(path),
  };
}

const TAKES_INDICES =
  /^(size|rank|depth|shape|stride|layout|cosize|coshape|get|append|prepend|make_tensor|make_fragment_like|make_[gsr]mem_ptr)$/;

function declarationsOf(name: string): readonly HeaderDeclaration[] {
  const { index, require } = builtInHeaders();
  require(name);
  return index.declarations.get(name) ?? [];
}

const commonDeclarationsOf = (name: string): readonly HeaderDeclaration[] =>
  declarationsOf(name).filter(({ path }) => !OPTIONAL_SPACE.test(path));

/** For the built-in headers themselves. */
export const headerSyntax = syntaxOver(declarationsOf);

/** For a program. A plain word from another namespace, such as `set`, is more likely a variable that a fragment lacks. */
export const librarySyntax = syntaxOver((name) =>
  commonDeclarationsOf(name).filter(({ path }) => path === '' || path === 'cute' || /^[A-Z][a-z]+[A-Z]|_/.test(name)),
);
