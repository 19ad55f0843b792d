import { CuteError, unlessRefused } from '../../algebra/error.ts';
import { dataTypeOf, dslType } from '../../numerics/data-type.ts';
import { combinations } from './definition.ts';
import { ELEMENTS } from './mma-element.ts';
import type { CopyOperation, MmaOperation, Operation } from './operation.ts';
import type { Entry } from './spelled.ts';
import { DSL_OPERATIONS } from './dsl-operations.ts';
import { type DslArgument, type DslOperation, dslCallText } from './dsl-signature.ts';

/** What each parameter of the DSL's MMA classes would be for this operation. */
function mmaArguments(op: MmaOperation): Readonly<Record<string, DslArgument | undefined>> {
  const { elements, types, shape, scale, majors } = op;
  const factor = scale?.type.name === 'float_ue4m3_t' ? ELEMENTS.E4M3.type : scale?.type;
  return {
    abacc_dtype: types.c,
    ab_dtype: elements.a,
    a_dtype: elements.a,
    b_dtype: elements.b,
    acc_dtype: types.c,
    sf_type: factor,
    sf_dtype: factor,
    shape_mnk: shape,
    instruction_shape: shape,
    cta_group: op.ctaGroup === 2 ? 'TWO' : 'ONE',
    a_src: { registers: 'RMEM', smem: 'SMEM', tmem: 'TMEM' }[op.sources.a],
    a_major_mode: majors?.a,
    b_major_mode: majors?.b,
  };
}

/** Every call of a class whose parameters all have choices. */
function* callsOf(dsl: DslOperation): Generator<[text: string, op: Operation]> {
  for (const args of combinations(dsl.parameters.map(({ choices = [] }) => choices)))
    yield [dslCallText(dsl, args), dsl.build(args)];
}

let copyCalls: readonly (readonly [text: string, op: Operation])[] | undefined;

function allCopyCalls(): NonNullable<typeof copyCalls> {
  return (copyCalls ??= [...DSL_OPERATIONS.values()]
    .filter(({ name }) => !name.includes('Mma'))
    .flatMap((dsl) => [...callsOf(dsl)]));
}

/** In the DSL these have one class for all widths, and `make_copy_atom` is given the width. */
function widthlessCopy({ family, instruction, name }: CopyOperation): string | undefined {
  if (family === 'UniversalCopy' || instruction === 'auto') return 'CopyUniversalOp()';
  if (name.includes('ZFILL')) return undefined;
  if (instruction === 'cp.async.ca') return 'cpasync.CopyG2SOp()';
  if (instruction === 'cp.async.cg') return 'cpasync.CopyG2SOp(cache_mode=LoadCacheMode.GLOBAL)';
  const group = name.includes('2SM') ? 'tcgen05.CtaGroup.TWO' : '';
  if (/TMA_(2SM_)?LOAD(_MULTICAST)?$/.test(name))
    return `cpasync.CopyBulkTensorTileG2S${name.endsWith('MULTICAST') ? 'Multicast' : ''}Op(${group})`;
  const others: Readonly<Record<string, string>> = {
    SM90_TMA_STORE: 'cpasync.CopyBulkTensorTileS2GOp()',
    SM90_TMA_REDUCE_ADD: 'cpasync.CopyReduceBulkTensorTileS2GOp()',
    SM90_BULK_COPY_G2S: 'cpasync.CopyBulkG2SOp()',
    SM90_BULK_COPY_S2G: 'cpasync.CopyBulkS2GOp()',
  };
  return others[name];
}

/** The DSL's expression for the same atom, with the names of `cutlass.cute.nvgpu` in scope. Undefined if it has none. */
export function dslSpelling(entry: Entry): string | undefined {
  if (entry.kind === 'smem') {
    const [module, type] = [entry.family.startsWith('UMMA') ? 'tcgen05' : 'warpgroup', dataTypeOf(entry.type)?.dsl];
    return (
      type &&
      `${module}.make_smem_layout_atom(${module}.SmemLayoutAtomKind.${entry.major}_${entry.mode}, cutlass.${type})`
    );
  }
  if (entry.dslOnly) return entry.name;
  if (entry.kind === 'copy') return widthlessCopy(entry) ?? allCopyCalls().find(([, op]) => op === entry)?.[0];
  if (entry.sparsity) return undefined;
  const own = mmaArguments(entry);
  const module = entry.ctaGroup ? 'tcgen05.' : entry.majors ? 'warpgroup.' : entry.arch > 0 ? 'warp.' : 'Mma';
  for (const dsl of DSL_OPERATIONS.values()) {
    if (!dsl.name.startsWith(module) || !dsl.name.includes('Mma')) continue;
    const args = dsl.parameters.map(({ name }) => own[name] ?? null);
    const mayFit = dsl.parameters.every(({ choices }, i) => choices?.includes(args[i]) ?? true);
    if (mayFit && unlessRefused(() => dsl.build(args)) === entry) return dslCallText(dsl, args);
  }
  return undefined;
}

/** The warp-level operations that C++ has no class for. */
export function dslOnlyOperations(): Operation[] {
  const fp8 = DSL_OPERATIONS.get('warp.MmaFP8Op')!;
  const calls = combinations(fp8.parameters.map(({ choices = [[16, 8, 16]] }) => choices));
  return [...[...calls].map((args) => fp8.build(args)), ...allCopyCalls().map(([, op]) => op)].filter(
    (op) => op.dslOnly,
  );
}

function literalOf(text: string): DslArgument {
  if (/^\([\d, ]*\)$/.test(text)) return (text.match(/\d+/g) ?? []).map(Number);
  if (/^\d+$/.test(text)) return Number(text);
  if (text === 'None') return null;
  if (text === 'True' || text === 'False') return text === 'True';
  const last = text.slice(text.lastIndexOf('.') + 1);
  return dslType(last) ?? last;
}

/** The operation of a call such as `warp.MmaTF32Op((16, 8, 8))`, whose arguments are literals. */
export function dslSpelled(text: string): Operation | undefined {
  const [, name = '', list = ''] =
    /^(?:cutlass\.)?(?:cute\.)?(?:nvgpu\.)?([\w.]+) ?\((.*)\)$/.exec(text.trim().replace(/\s+/g, ' ')) ?? [];
  const dsl = DSL_OPERATIONS.get(name);
  if (!dsl) return undefined;
  const args: (DslArgument | undefined)[] = [];
  for (const [, keyword, value] of list.matchAll(/(?:\b(\w+) ?= ?)?(\([^()]*\)|[\w.]+)/g)) {
    const at =
      keyword === undefined ? args.length : dsl.parameters.findIndex((parameter) => parameter.name === keyword);
    if (at < 0) throw new CuteError(`${name} has no parameter ${keyword}`);
    args[at] = literalOf(value);
  }
  return dsl.build(args);
}
