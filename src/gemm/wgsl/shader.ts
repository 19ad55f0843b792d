export const SHADER_KINDS = ['faithful', 'fast'] as const;
export type ShaderKind = (typeof SHADER_KINDS)[number];

/** A name in a shader whose value is a layout's. */
export interface ShaderIndex {
  readonly name: string;
  /** As CuTe prints it. */
  readonly layout: string;
  /** What the layout maps to what. */
  readonly meaning: string;
}

/** The bindings of group 0. A shader declares only those that it uses. */
export const BINDINGS = { a: 0, b: 1, c: 2, launch: 3, registers: 4, record: 5 } as const;

/** WGSL for one plan, its problem size included. */
export interface Shader {
  readonly kind: ShaderKind;
  readonly code: string;
  readonly indices: readonly ShaderIndex[];
  readonly threads: number;
  readonly workgroupBytes: number;
  /** What the generator chose, and where it departs from the plan. */
  readonly notes: readonly string[];
  /** The size of the `registers` buffer for each block, in bytes. */
  readonly registerBytes?: number;
  /** The size of the `record` buffer, in words. */
  readonly recordWords?: number;
}

/** What an adapter offers, as plain data. */
export interface Abilities {
  readonly name: string;
  /** Set for an adapter that runs on the CPU. */
  readonly software: boolean;
  /** Set for NVIDIA's, which the tuning was measured on. */
  readonly nvidia: boolean;
  readonly f16: boolean;
  readonly timestamps: boolean;
  /** Absent without subgroups, or if their size varies. */
  readonly subgroupSize?: number;
  /** M, N and K of a subgroup matrix product of f16 with f32 sums. */
  readonly matrix?: readonly [number, number, number];
  readonly limits: Readonly<Record<LimitName, number>>;
}

/** What WebGPU guarantees. */
export const BASE_LIMITS = {
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupsPerDimension: 65535,
  maxStorageBufferBindingSize: 2 ** 27,
  maxBufferSize: 2 ** 28,
};

export type LimitName = keyof typeof BASE_LIMITS;

/** For reading a shader where there is no adapter. */
export const TYPICAL_ABILITIES: Abilities = {
  name: 'a typical adapter',
  software: false,
  nvidia: false,
  f16: false,
  timestamps: false,
  limits: { ...BASE_LIMITS, maxComputeWorkgroupStorageSize: 32768 },
};
