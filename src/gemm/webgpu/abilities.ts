import { elementType } from '../element.ts';
import { PlanError } from '../layouts.ts';
import type { Plan } from '../plan.ts';
import { type Abilities, BASE_LIMITS, type LimitName, type Shader } from '../wgsl/shader.ts';

const MATRICES = 'chromium-experimental-subgroup-matrix';
const WANTED = ['timestamp-query', 'shader-f16', 'subgroups', MATRICES];

/** Not yet in the standard, and so not in its types. */
interface MatrixConfig {
  readonly componentType: string;
  readonly resultComponentType: string;
  readonly M: number;
  readonly N: number;
  readonly K: number;
}

function matrixOf({ info, features }: GPUAdapter): Abilities['matrix'] {
  if (!features.has(MATRICES) || !features.has('shader-f16')) return undefined;
  const { subgroupMatrixConfigs = [] } = info as { subgroupMatrixConfigs?: Iterable<MatrixConfig> };
  return [...subgroupMatrixConfigs]
    .filter((config) => config.componentType === 'f16' && config.resultComponentType === 'f32')
    .map(({ M, N, K }) => [M, N, K] as const)
    .filter((shape) => shape.every((extent) => extent % 8 === 0))
    .sort((a, b) => b[0] * b[1] * b[2] - a[0] * a[1] * a[2])[0];
}

export function abilitiesOf(adapter: GPUAdapter): Abilities {
  const { info, features, limits } = adapter;
  const name = info.description || [info.vendor, info.architecture].filter(Boolean).join(' ') || 'this adapter';
  const subgroupSize =
    features.has('subgroups') && info.subgroupMinSize === info.subgroupMaxSize ? info.subgroupMinSize : undefined;
  return {
    name,
    software: info.isFallbackAdapter || /swiftshader|llvmpipe/i.test(`${name} ${info.device}`),
    nvidia: info.vendor === 'nvidia',
    f16: features.has('shader-f16'),
    timestamps: features.has('timestamp-query'),
    subgroupSize,
    matrix: subgroupSize ? matrixOf(adapter) : undefined,
    limits: Object.fromEntries(
      Object.keys(BASE_LIMITS).map((key) => [key, limits[key as LimitName]]),
    ) as Abilities['limits'],
  };
}

/** A device with all that the shaders can use. */
export function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const requiredFeatures = WANTED.filter((feature) => adapter.features.has(feature)) as GPUFeatureName[];
  return adapter.requestDevice({ requiredFeatures, requiredLimits: abilitiesOf(adapter).limits });
}

/** Throws a PlanError that names the first limit that the run would pass. */
export function requireWithinLimits(plan: Plan, shader: Shader, { limits, name }: Abilities): void {
  const [m, n, k] = plan.problem;
  const bytes = {
    A: (m * k * elementType(plan.a.type).bits) / 8,
    B: (n * k * elementType(plan.b.type).bits) / 8,
    C: 4 * m * n,
  };
  const needs: [LimitName, number, string, string][] = [
    ['maxComputeInvocationsPerWorkgroup', shader.threads, 'threads in a workgroup', 'tile'],
    ['maxComputeWorkgroupSizeX', shader.threads, 'threads in a workgroup', 'tile'],
    ['maxComputeWorkgroupStorageSize', shader.workgroupBytes, 'bytes of workgroup memory', 'tile'],
    ...Object.entries(bytes).flatMap(([operand, size]) =>
      (['maxStorageBufferBindingSize', 'maxBufferSize'] as const).map((limit): (typeof needs)[number] => [
        limit,
        size,
        `bytes for ${operand}`,
        'problem',
      ]),
    ),
  ];
  for (const [limit, amount, what, field] of needs) {
    if (amount <= limits[limit]) continue;
    throw new PlanError(
      field,
      `the ${shader.kind} shader needs ${amount} ${what}, and ${limit} is ${limits[limit]} on ${name}. Use a smaller ${field}`,
    );
  }
}
