import type { Lanes } from '../../algebra/lanes.ts';
import type { Layout } from '../../algebra/layout.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';

/** A template argument. An enumerator is its number. */
export type OpArgument = ScalarType | number;

/** One operand as the instruction takes it: the operation's `DRegisters`, `SRegisters` and so on. */
export interface RegisterFile {
  readonly type: ScalarType;
  readonly count: number;
}

/** Two operations are the same C++ type when their `family` and `args` are the same. */
export interface Identity {
  /** The full C++ spelling. */
  readonly name: string;
  /** The class or class template, without template arguments. */
  readonly family: string;
  /** With the defaults filled in. */
  readonly args: readonly OpArgument[];
  /** Set if only the DSL has it. `name` and `family` are then the DSL's call. */
  readonly dslOnly?: boolean;
}

interface Instruction extends Identity {
  /** The first SM version that has the instruction; 0 for any. */
  readonly arch: number;
  /** Empty for plain C++, where the compiler picks the instruction. */
  readonly ptx: string;
  /** One sentence for hover help. */
  readonly summary: string;
  /** The atom's thread → the lane in the warp. */
  readonly thrId: Layout;
  /** Set for an atom of the program's own. `call` is its `fma` or `copy`, if that can be called. */
  readonly own?: { readonly call: unknown; readonly traitsMember: (name: string) => unknown };
}

export type MmaOperand = 'd' | 'a' | 'b' | 'c';

/** Which of an operand's two modes is contiguous in shared memory. */
export type Major = 'K' | 'MN';

/** Where the instruction finds an operand. One in `smem` is named by a descriptor, and one in `tmem` by an address. */
export type Source = 'registers' | 'smem' | 'tmem';

/** Half of A's elements are zero and not stored. The metadata, E, says which. */
export interface Sparsity {
  /** `ValTypeE`. */
  readonly type: ScalarType;
  /** (thread, value) → column-major index into M×K. Absent where the metadata is in TMEM. */
  readonly layout?: Layout;
}

/** Each run of `vector` elements along K, in a row of A or of B, is multiplied by one scale factor. */
export interface BlockScale {
  readonly type: ScalarType;
  readonly vector: number;
  /** (thread, value) → column-major index into M×K, and into N×K. Absent where the factors are in TMEM. */
  readonly layouts?: Readonly<Record<'a' | 'b', Layout>>;
}

export interface MmaOperation extends Instruction {
  readonly kind: 'mma';
  /** M, N, K. */
  readonly shape: readonly [number, number, number];
  /** (thread, value) → column-major index into M×K; `b` into N×K, and `c` into M×N. */
  readonly a: Layout;
  readonly b: Layout;
  readonly c: Layout;
  readonly types: Readonly<Record<MmaOperand, ScalarType>>;
  /** The formats of A and B. In `types`, CuTe may give a container or a `sparse_elem` in their place. */
  readonly elements: Readonly<Record<'a' | 'b', ScalarType>>;
  /** Where B is not in registers, the instruction accumulates in place: `d` is `c`, and `DRegisters` is `void`. */
  readonly registers: Readonly<Record<MmaOperand, RegisterFile> & Partial<Record<'e' | 'sfa' | 'sfb', RegisterFile>>>;
  readonly sources: Readonly<Record<'a' | 'b' | 'c', Source>>;
  /** For wgmma and tcgen05. */
  readonly majors?: Readonly<Record<'a' | 'b', Major>>;
  readonly negated?: Readonly<Record<'a' | 'b', boolean>>;
  /** For tcgen05: how many blocks share the instruction. They are the atom's "threads". */
  readonly ctaGroup?: 1 | 2;
  /** For tcgen05's `_SCALED` forms: C is multiplied by 2^-n before the products are added. */
  readonly accumulatorShift?: number;
  readonly sparsity?: Sparsity;
  readonly scale?: BlockScale;
  /** Set where CuTe has traits for these arguments, but no instruction does what they say. */
  readonly caveat?: string;
  readonly arithmetic: 'multiply' | 'saturate' | 'xor-popcount' | 'and-popcount' | 'complex';
  /** Present where CuTe's `a` is malformed, so that it prints but cannot be evaluated. `a` here is the hardware's layout. */
  readonly defect?: { readonly message: string; readonly a: Layout };
}

export interface CopyOperation extends Instruction {
  readonly kind: 'copy';
  readonly instruction:
    | 'plain'
    | 'auto'
    | 'auto-async'
    | 'cp.async.ca'
    | 'cp.async.cg'
    | 'ldmatrix'
    | 'stmatrix'
    | 'movmatrix'
    | 'shuffle'
    | 'tcgen05.ld'
    | 'tcgen05.st'
    | 'tcgen05.cp'
    | 'tma';
  /** (thread, bit) → bit. */
  readonly src: Layout;
  readonly dst: Layout;
  readonly ref: Layout;
  readonly registers: Readonly<Record<'src' | 'dst', RegisterFile>>;
  /** For TMEM: the bit that the layouts give → its address in bits, where one lane is 2^21 from the next. */
  readonly valId?: Layout;
  /** The widest access, and the alignment, that an auto-vectorizing copy assumes. */
  readonly maxVectorBits?: number;
  /** How many matrices of eight 16-byte rows one instruction moves. */
  readonly matrices?: number;
  readonly transposed?: boolean;
  /** The width in shared memory of the elements that an `ldmatrix` widens to bytes. The layouts count them as bytes. */
  readonly packedBits?: number;
  /** Whether a false predicate writes zeros, where other copies leave the destination alone. */
  readonly zeroFill?: boolean;
  /** Set by `.with()`: each thread's predicate, or NaN if it is not known. */
  readonly predicate?: Lanes;
}

export type Operation = MmaOperation | CopyOperation;

/** One of CuTe's `enum class`es. */
export interface Enumeration extends ScalarType {
  readonly enumerators: Readonly<Record<string, number>>;
}

export interface Parameter {
  readonly name: string;
  readonly kind: 'type' | 'integer' | Enumeration;
  /** The usual arguments. Not every combination with the other parameters' exists. */
  readonly choices: readonly OpArgument[];
  readonly fallback?: OpArgument;
}

/** What stands behind one name in the catalogue. */
export interface Definition {
  readonly name: string;
  /** Absent if it is no template. */
  readonly parameters?: readonly Parameter[];
  /** Another name for the same class. */
  readonly alias?: string;
  build(args: readonly OpArgument[]): Operation;
}
