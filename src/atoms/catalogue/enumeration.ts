import { INT } from '../../numerics/scalar-type.ts';
import type { Enumeration, Major, Parameter } from './operation.ts';

function enumeration(name: string, enumerators: Enumeration['enumerators']): Enumeration {
  return { ...INT, name, enumerators };
}

const MAJORS = { K: 0, MN: 1 };
const SWITCH = { Zero: 0, One: 1 };

export const GMMA_MAJOR = enumeration('GMMA::Major', MAJORS);
export const GMMA_SCALE_IN = enumeration('GMMA::ScaleIn', { One: 1, Neg: -1 });
export const GMMA_SPARSE_SEL = enumeration('GMMA::SparseSel', SWITCH);
export const UMMA_MAJOR = enumeration('UMMA::Major', MAJORS);
export const UMMA_SCALE_IN = enumeration('UMMA::ScaleIn', { One: 0, Neg: 1 });
export const UMMA_SATURATE = enumeration('UMMA::Saturate', { False: 0, True: 1 });

/** The enums of `cute::GMMA` and `cute::UMMA`, by their qualified names. */
export const ENUMERATIONS: ReadonlyMap<string, Enumeration> = new Map(
  [
    GMMA_MAJOR,
    GMMA_SCALE_IN,
    GMMA_SPARSE_SEL,
    enumeration('GMMA::ScaleOut', SWITCH),
    enumeration('GMMA::LayoutType', { INTERLEAVE: 0, B128: 1, B64: 2, B32: 3 }),
    UMMA_MAJOR,
    UMMA_SCALE_IN,
    UMMA_SATURATE,
    enumeration('UMMA::ScaleOut', SWITCH),
    enumeration('UMMA::LayoutType', {
      SWIZZLE_NONE: 0,
      SWIZZLE_128B_BASE32B: 1,
      SWIZZLE_128B: 2,
      SWIZZLE_64B: 4,
      SWIZZLE_32B: 6,
    }),
  ].map((type) => [type.name, type]),
);

/** The number of an enumerator such as `GMMA::Major::K`. */
export function enumeratorValue(name: string): number | undefined {
  const [, owner = '', member = ''] = /(\w+::\w+)::(\w+)$/.exec(name) ?? [];
  const enumerators = ENUMERATIONS.get(owner)?.enumerators;
  return enumerators && Object.hasOwn(enumerators, member) ? enumerators[member] : undefined;
}

/** An optional one defaults to the first enumerator. */
export function enumParameter(name: string, kind: Enumeration, optional = false): Parameter {
  const choices = Object.values(kind.enumerators);
  return { name, kind, choices, fallback: optional ? choices[0] : undefined };
}

export function majorOf(value: number | undefined): Major {
  return value === MAJORS.MN ? 'MN' : 'K';
}

export function majorValue(major: Major): number {
  return MAJORS[major];
}
