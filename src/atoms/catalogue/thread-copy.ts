import { CuteError } from '../../algebra/error.ts';
import { makeLayout } from '../../algebra/construction.ts';
import { type ScalarType, UINT, unsignedOfBits } from '../../numerics/scalar-type.ts';
import { fixed, overTypes, spelling, typeSpelling } from './definition.ts';
import type { CopyOperation, Definition } from './operation.ts';

type Traits = Pick<CopyOperation, 'kind' | 'thrId' | 'src' | 'dst' | 'ref' | 'registers'>;

function oneValue(from: ScalarType, to: ScalarType): Traits {
  const src = makeLayout([1, from.bits]);
  const registers = { src: { type: from, count: 1 }, dst: { type: to, count: 1 } };
  return { kind: 'copy', thrId: makeLayout(1), src, dst: makeLayout([1, to.bits]), ref: src, registers };
}

/** A copy that picks its width from the tensors has layouts of one bit, which fit any element type. */
function anyValue(widestBits: number): Traits {
  const word = unsignedOfBits(widestBits)!;
  const bit = makeLayout([1, 1]);
  return { ...oneValue(word, word), src: bit, dst: bit, ref: bit };
}

/** C++'s `sizeof`: a sub-byte type takes a whole byte. */
function sizeOf(type: ScalarType): number {
  return Math.ceil(type.bits / 8);
}

const universalCopy = overTypes(
  'UniversalCopy',
  [0],
  'uint128_t uint64_t uint32_t uint16_t uint8_t uint256_t half_t float double',
  (identity, [from, to]) => {
    const narrow = [from, to].find((type) => type.bits < 8);
    if (narrow) {
      throw new CuteError(
        `${identity.name} needs types of at least 8 bits, but ${typeSpelling(narrow)} has ${narrow.bits}: ` +
          `move several elements at once, as in Copy_Atom<UniversalCopy<uint8_t>, ${typeSpelling(narrow)}>.`,
      );
    }
    return {
      ...identity,
      ...oneValue(from, to),
      instruction: 'plain',
      arch: 0,
      ptx: '',
      summary: `One thread copies ${from.bits} bits by plain assignment.`,
    };
  },
);

const AUTO_VECTORIZING = 'AutoVectorizingCopyWithAssumedAlignment';
const VECTOR_BITS = [8, 16, 32, 64, 128];

function autoVectorizing(name: string, bits: number): CopyOperation {
  return {
    name,
    family: AUTO_VECTORIZING,
    args: [bits],
    ...anyValue(bits),
    instruction: 'auto',
    arch: 0,
    ptx: '',
    summary:
      bits === 8
        ? 'One thread copies element by element or in vectors, assuming no alignment of pointers or run-time strides.'
        : `One thread copies in vectors of up to ${bits} bits, assuming that pointers and run-time strides are aligned to that.`,
    maxVectorBits: bits,
  };
}

const assumedAlignment: Definition = {
  name: AUTO_VECTORIZING,
  parameters: [{ name: 'Bits', kind: 'integer', choices: VECTOR_BITS, fallback: 128 }],
  build(args) {
    const [bits = 128] = args;
    if (args.length > 1 || typeof bits !== 'number' || !VECTOR_BITS.includes(bits)) {
      throw new CuteError(
        `${spelling(AUTO_VECTORIZING, args)} needs one alignment, in bits: use one of ${VECTOR_BITS.join(', ')}.`,
      );
    }
    return autoVectorizing(spelling(AUTO_VECTORIZING, [bits]), bits);
  },
};

// In CuTe this is a policy for `copy` and has no traits; the layouts here are those of the other automatic copies.
const autoCopyAsync = fixed('AutoCopyAsync', (identity) => ({
  ...identity,
  ...anyValue(8),
  instruction: 'auto-async',
  arch: 0,
  ptx: '',
  summary:
    'One thread copies each element with cp.async where its size and the memory spaces allow, else by assignment.',
}));

/** `ca` caches in L1 and L2 and moves 4, 8 or 16 bytes; `cg` bypasses L1 and moves 16 only. */
function cpAsync(cache: 'ca' | 'cg', zeroFill: boolean): Definition {
  const familyOf = (level: string): string => `SM80_CP_ASYNC_CACHE${level}${zeroFill ? '_ZFILL' : ''}`;
  const family = familyOf(cache === 'ca' ? 'ALWAYS' : 'GLOBAL');
  return overTypes(
    family,
    [0],
    cache === 'ca' ? 'uint128_t uint64_t uint32_t float double' : 'uint128_t',
    (identity, [from, to]) => {
      const bytes = sizeOf(from);
      if (bytes !== sizeOf(to)) {
        throw new CuteError(
          `${identity.name} has a ${bytes}-byte source and a ${sizeOf(to)}-byte destination, ` +
            'but cp.async cannot convert: use one type for both.',
        );
      }
      const fitsCa = [4, 8, 16].includes(bytes);
      if (cache === 'ca' ? !fitsCa : bytes !== 16) {
        const [sizes, name] = [cache === 'ca' ? '4, 8 or 16' : 'only 16', typeSpelling(from)];
        const otherCache = fitsCa ? `, or ${familyOf('ALWAYS')}<${name}>` : '';
        throw new CuteError(
          `${identity.name} would move ${bytes} ${bytes === 1 ? 'byte' : 'bytes'}, but cp.async.${cache} moves ${sizes}: ` +
            `use ${family}<uint128_t> with 16 contiguous bytes for each thread${otherCache}.`,
        );
      }
      return {
        ...identity,
        ...oneValue(from, to),
        instruction: `cp.async.${cache}`,
        arch: 80,
        ptx: `cp.async.${cache}.shared.global.L2::128B`,
        summary:
          `One thread starts an asynchronous copy of ${bytes} bytes from global to shared memory, ` +
          `cached in ${cache === 'ca' ? 'L1 and L2' : 'L2 only'}${zeroFill ? '; a false predicate writes zeros' : ''}.`,
        zeroFill,
      };
    },
  );
}

function wideGlobalCopy(loads: boolean): Definition {
  const word = unsignedOfBits(256)!;
  const [memory, registers] = [
    { type: word, count: 1 },
    { type: UINT, count: 8 },
  ];
  return fixed(`SM100_${loads ? 'LOAD' : 'STORE'}_256bit_CACHE_NOALLOCATION`, (identity) => ({
    ...identity,
    ...oneValue(word, word),
    registers: loads ? { src: memory, dst: registers } : { src: registers, dst: memory },
    instruction: 'plain',
    arch: 100,
    ptx: `${loads ? 'ld' : 'st'}.global.L1::no_allocate.v8.f32`,
    summary: `One thread ${loads ? 'loads 32 bytes from' : 'stores 32 bytes to'} global memory, and keeps them out of L1.`,
  }));
}

/** The copy atoms that one thread runs alone. */
export const THREAD_COPIES: readonly Definition[] = [
  universalCopy,
  assumedAlignment,
  fixed('AutoVectorizingCopy', ({ name }) => autoVectorizing(name, 128)),
  fixed('DefaultCopy', ({ name }) => autoVectorizing(name, 8)),
  autoCopyAsync,
  ...[false, true].flatMap((zeroFill) => [cpAsync('ca', zeroFill), cpAsync('cg', zeroFill)]),
  wideGlobalCopy(true),
  wideGlobalCopy(false),
];
