import { _ } from '../../../algebra/int-tuple.ts';
import { PointerFlag } from '../../../algebra/layout.ts';
import { scalarType } from '../../../numerics/scalar-type.ts';
import { Builtin } from '../../../cute/builtin.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { ValueType, isType } from '../../../machine/type.ts';
import { LAYOUT_LEFT, LAYOUT_RIGHT, type Result, type Value } from '../../../machine/value.ts';
import { assumedFunctions } from '../compile/assumption.ts';
import type { Context } from '../compile/context.ts';
import { Namespace } from '../types/scope.ts';
import type { ParseOptions } from '../syntax/ast.ts';
import { atomName, innerNamespace, atomTypes } from './atom-names.ts';
import { selectorDefinitions } from './atom-selectors.ts';
import { cudaFunctions, cudaName, isCudaType } from './cuda.ts';
import { hopperSyntax } from './pipeline-names.ts';
import { cutlassName, cutlassNamespace } from './cutlass-names.ts';
import { intrinsics } from './intrinsics.ts';
import { libcFunctions, libcValues } from './libc.ts';
import { LibraryTemplate } from './library-template.ts';
import { preludeDeclarations, preludeName, standardName } from './prelude.ts';
import { streamFunctions, streamValues } from './stream.ts';
import { libraryTraits } from './traits.ts';
import { libraryTypes } from './types.ts';

// What a name means if the program does not declare it. A paste may have left `using namespace cute` behind, so
// every library name is also found unqualified.

export const LIBRARY_NAMESPACES: ReadonlySet<string> = new Set([
  'cute',
  'cutlass',
  'std',
  'thrust',
  'cuda',
  'lazy',
  'platform',
  'arch',
  ...['GMMA', 'UMMA', 'TMEM', 'TMA', 'SM90', 'SM100', 'SM103', 'SM120'],
]);

const STANDARD_SPACES: ReadonlySet<string> = new Set(['std', 'thrust', 'platform']);

/** The functions of CuTe that the other libraries have too, with the same meaning. */
const SHARED_FUNCTIONS =
  /^(min|max|gcd|lcm|get|make_tuple|tuple_cat|apply|ceil_div|round_up|raw_pointer_cast|printf|abs|popcount|bit_width|has_single_bit|countr_zero|isfinite|isnan|isinf|(sqrt|exp2?|log(2|10)?|sin|cos|tanh?|pow|fabs|floor|ceil|trunc|round|fmod|fmin|fmax)f?)$/;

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
      true_type: new ValueType(1),
      false_type: new ValueType(0),
      smem_ptr_flag: new ValueType(new PointerFlag(1)),
    }),
    ...Object.entries({ ...libcValues, ...streamValues }),
    ...atomTypes(),
    ...[...libraryTypes, ...libraryTraits].map((entry) => [entry.name, entry] as const),
    ...[
      ...libcFunctions,
      ...intrinsics,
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
    staticIntegers.set(name, new ValueType(match[1] ? -match[2] : Number(match[2])));
  return staticIntegers.get(name);
}

function builtIn(name: string): Value | undefined {
  return fixedNames().get(name) ?? staticInteger(name) ?? scalarType(name) ?? atomName(name);
}

/** `space` is the namespace that the name was qualified with, or empty. */
export function libraryName(cx: Context, space: string, name: string): Result | undefined {
  if (LIBRARY_NAMESPACES.has(name)) return new Namespace(name, undefined, name);
  if (name === '__func__' || name === '__FUNCTION__') return cx.owner;
  const inCute = space === '' || space === 'cute';
  const qualified = inCute
    ? undefined
    : (cuteFunctions.get(`${space}::${name}`) ??
      builtIn(`${space}::${name}`) ??
      (STANDARD_SPACES.has(space) ? (builtIn(`std::${name}`) ?? standardName(cx, name)) : undefined));
  const ofCute = inCute || SHARED_FUNCTIONS.test(name) ? cuteFunctions.get(name) : undefined;
  const ofCutlass =
    (space === 'cutlass' || (space === 'arch' && /^Sm\d+$/.test(name))) && !qualified
      ? (scalarType(name) ?? cutlassNamespace(name) ?? cutlassName(cx, name))
      : undefined;
  return (
    qualified ??
    ofCutlass ??
    ofCute ??
    builtIn(name) ??
    preludeName(cx, name) ??
    cudaName(name) ??
    innerNamespace(space, name)
  );
}

/** What the parser needs to know to tell `a < b` from `a<b>`. */
export const builtInSyntax: ParseOptions['library'] = {
  isType(name) {
    const found = builtIn(name);
    return found !== undefined
      ? isType(found) || (found instanceof LibraryTemplate && !name.endsWith('_v'))
      : isCudaType(name);
  },
  isTemplate(name) {
    const found = fixedNames().get(name) ?? cuteFunctions.get(name) ?? atomName(name);
    return (
      found instanceof LibraryTemplate ||
      (found instanceof Builtin && (found.definition.signature.includes('<') || TAKES_INDICES.test(name)))
    );
  },
};

const TAKES_INDICES =
  /^(size|rank|depth|shape|stride|layout|cosize|coshape|get|append|prepend|make_tensor|make_fragment_like|make_[gsr]mem_ptr)$/;

export const librarySyntax: ParseOptions['library'] = {
  isType: (name) =>
    builtInSyntax.isType(name) ||
    hopperSyntax.isType(name) ||
    // In a fragment, `smem_ptr` is far more often a variable than CuTe's template.
    (!name.endsWith('_ptr') && ['struct', 'alias', 'enum'].includes(preludeDeclarations().get(name)?.[0].kind ?? '')),
  isTemplate: (name) =>
    builtInSyntax.isTemplate(name) ||
    hopperSyntax.isTemplate(name) ||
    !!preludeDeclarations()
      .get(name)
      ?.some((decl) => 'template' in decl && decl.template),
};
