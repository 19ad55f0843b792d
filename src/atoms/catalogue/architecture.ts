import type { Entry } from './spelled.ts';

/** The GPUs that differ in which atoms they have, as SM versions. */
export const SM_VERSIONS: readonly number[] = [70, 75, 80, 89, 90, 100, 103, 110, 120, 121];

const WITH_TMEM = [100, 103, 110];

/** The only SM versions that have the instruction, if later ones do not inherit it. Each needs its `a` target. */
function exactVersions(entry: Entry): readonly number[] | undefined {
  if (entry.kind === 'smem') return entry.family.startsWith('UMMA') ? WITH_TMEM : [90];
  const { ptx, arch } = entry;
  if (ptx.startsWith('wgmma')) return [90];
  if (ptx.includes('kind::i8')) return [100, 110];
  if (ptx.startsWith('tcgen05.ld.red')) return [103, 110];
  if (arch === 103) return [103];
  if (ptx.startsWith('tcgen05') || ptx.includes('cta_group')) return WITH_TMEM;
  if (arch === 120) return [120, 121];
  return arch === 100 && /^(ld|st)matrix/.test(ptx) ? [...WITH_TMEM, 120, 121] : undefined;
}

/** As `nvcc -arch` takes them. `sm_80+` is that GPU and every later one. */
export function architecturesOf(entry: Entry): readonly string[] {
  const exact = exactVersions(entry);
  if (exact) return exact.map((version) => `sm_${version}a`);
  return entry.kind !== 'smem' && entry.arch > 0 ? [`sm_${entry.arch}+`] : ['any'];
}

/** `version` is 90 for sm_90 and sm_90a. */
export function runsOn(entry: Entry, version: number): boolean {
  return exactVersions(entry)?.includes(version) ?? (entry.kind === 'smem' || version >= entry.arch);
}
