import { findOperation, isOperationTemplate } from '../../atoms/catalogue/catalogue.ts';
import type { RunOptions } from '../../machine/report.ts';

export const DEFAULT_ARCH = 80;
export const OLDEST_ARCH = 70;

/** CuTe defines `CUTE_ARCH_…_ENABLED` for each of these, from the first architecture to the last. */
const CUTE_FEATURES: readonly (readonly [first: number, last: number, names: string])[] = [
  [70, Infinity, 'MMA_SM70'],
  [75, Infinity, 'MMA_SM75 LDSM_SM75 MOVM_SM75'],
  [80, Infinity, 'MMA_SM80 CP_ASYNC_SM80'],
  [89, Infinity, 'MMA_F16_SM89 MMA_F32_SM89'],
  [90, Infinity, 'MMA_SM90 TMA_SM90 DEVICE_MODIFIABLE_TMA_SM90 STSM_SM90 CLUSTER_SM90 ELECT_ONE_SM90'],
  [90, 90, 'MMA_SM90A'],
  [100, Infinity, 'LDSM_SM100A STSM_SM100A'],
  [
    100,
    110,
    `TMA_SM100 TCGEN05_TMEM TCGEN05_TF32_MMA TCGEN05_F16F32_MMA TCGEN05_F16BF16_MMA_SCALED TCGEN05_S8_MMA
    TCGEN05_MXF8F6F4_MMA TCGEN05_MXF4_MMA TCGEN05_MXF4NVF4_MMA`,
  ],
  [120, 121, 'MMA_SM120 TMA_SM120 F8F6F4_MMA MXF8F6F4_MMA MXF4NVF4_2X_UE8M0_MMA MXF4NVF4_4X_UE4M3_MMA'],
];

/** The newest architecture among the atoms and the tags that the text names, after its file's name. Every atom of SM50 to SM80 runs on the default. */
export function assumedArch(text: string): number {
  const named = [...text.matchAll(/\bSM(\d{2,3})_\w+/g)].map(
    ([name, arch]) => (isOperationTemplate(name) ? undefined : findOperation(name))?.arch ?? Number(arch),
  );
  const bySpace = /\bUMMA::/.test(text) ? 100 : /\bGMMA::/.test(text) ? 90 : DEFAULT_ARCH;
  const byTag = [
    ...text.matchAll(
      /\b(?:arch::Sm|(?<==|define\s+\w+\s+)Sm|CUTLASS_ARCH_MMA_SM(?=\d+_SUPPORTED))(\d{2,3})(?!\d)|^\S*[_/]sm(\d{2,3})[af]?[_./]/g,
    ),
  ].map(([, tag, named]) => Number(tag ?? named));
  return Math.max(bySpace, ...new Set([...named, ...byTag]));
}

export function definedArch({ defines = [] }: RunOptions): string | undefined {
  return defines.map((define) => /^__CUDA_ARCH__=(\d{2,3})0$/.exec(define)?.[1]).findLast((arch) => arch !== undefined);
}

export function macrosFor(arch: number, { defines = [] }: RunOptions): string[] {
  const supported = [70, 75, 80, 89, 90, 100, 120].filter((level) => (level < 100 ? level <= arch : level === arch));
  return [
    '__CUDACC__ 1',
    '__NVCC__ 1',
    '__CUDACC_VER_MAJOR__ 13',
    '__CUDACC_VER_MINOR__ 0',
    `__CUDA_ARCH__ ${arch * 10}`,
    `__CUDA_ARCH_LIST__ ${arch * 10}`,
    ...supported.flatMap((level) => [
      `CUTLASS_ARCH_MMA_SM${level}_SUPPORTED 1`,
      `CUTLASS_ARCH_MMA_SM${level}_ENABLED 1`,
    ]),
    ...(arch >= 90
      ? [
          `__CUDA_ARCH_FEAT_SM${arch}_ALL 1`,
          `__CUDA_ARCH_SPECIFIC__ ${arch * 10}`,
          `CUTLASS_ARCH_MMA_SM${arch}A_ENABLED 1`,
        ]
      : []),
    ...CUTE_FEATURES.flatMap(([first, last, names]) =>
      first <= arch && arch <= last ? names.split(/\s+/).map((name) => `CUTE_ARCH_${name}_ENABLED 1`) : [],
    ),
    ...defines.map((define) => (define.includes('=') ? define.replace('=', ' ') : `${define} 1`)),
  ];
}
