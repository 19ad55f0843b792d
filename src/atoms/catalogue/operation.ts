import type { Layout } from '../../algebra/layout.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';

/** A template argument. */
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
}

export type MmaOperand = 'd' | 'a' | 'b' | 'c';

export interface MmaOperation extends Instruction {
  readonly kind: 'mma';
  /** M, N, K. */
  readonly shape: readonly [number, number, number];
  /** (thread, value) → column-major index into M×K; `b` into N×K, and `c` into M×N. */
  readonly a: Layout;
  readonly b: Layout;
  readonly c: Layout;
  readonly types: Readonly<Record<MmaOperand, ScalarType>>;
  readonly registers: Readonly<Record<MmaOperand, RegisterFile>>;
  readonly arithmetic: 'multiply' | 'saturate' | 'xor-popcount' | 'and-popcount' | 'complex';
  /** Present where CuTe's `a` is malformed, so that it prints but cannot be evaluated. `a` here is the hardware's layout. */
  readonly defect?: { readonly message: string; readonly a: Layout };
}

export interface CopyOperation extends Instruction {
  readonly kind: 'copy';
  readonly instruction:
    'plain' | 'auto' | 'auto-async' | 'cp.async.ca' | 'cp.async.cg' | 'ldmatrix' | 'stmatrix' | 'movmatrix' | 'shuffle';
  /** (thread, bit) → bit. */
  readonly src: Layout;
  readonly dst: Layout;
  readonly ref: Layout;
  readonly registers: Readonly<Record<'src' | 'dst', RegisterFile>>;
  /** The widest access, and the alignment, that an auto-vectorizing copy assumes. */
  readonly maxVectorBits?: number;
  /** How many 8×8 matrices one instruction moves. */
  readonly matrices?: number;
  readonly transposed?: boolean;
  /** Whether a false predicate writes zeros, where other copies leave the destination alone. */
  readonly zeroFill?: boolean;
}

export type Operation = MmaOperation | CopyOperation;

/** What stands behind one name in the catalogue. */
export interface Definition {
  readonly name: string;
  readonly isTemplate: boolean;
  /** Another name for the same class. */
  readonly alias?: string;
  build(args: readonly OpArgument[]): Operation;
}
