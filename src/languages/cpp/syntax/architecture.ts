import type { Macros } from './macro.ts';
import type { Token } from './token.ts';

// Inline PTX and a few names compile only from some architecture on, and kernels hide behind `#if __CUDA_ARCH__ >= 900`.

const PTX_SINCE: readonly (readonly [arch: number, opcode: RegExp])[] = [
  [120, /\bmma\.sync\S*\.(kind::|block_scale)/],
  [100, /\b(tcgen05|clusterlaunchcontrol)\./],
  [90, /\b(wgmma|stmatrix|setmaxnreg|elect\.sync|mapa|cp\.async\.bulk|barrier\.cluster|mbarrier\.try_wait)\.?\b/],
];
const HOPPER_NAME = /^(cuTensorMapEncode|__cluster_dims__$|this_cluster$|cp_async_bulk)/;
/** A macro that is nested deeper, or is longer, is taken to stand for something else. */
const ALIAS = { depth: 3, tokens: 24 };

/** The oldest architecture that has what the token names, or 0. */
export function architectureOf({ kind, text }: Token): number {
  if (kind === 'string') return /[.;]/.test(text) ? (PTX_SINCE.find(([, opcode]) => opcode.test(text))?.[0] ?? 0) : 0;
  return kind === 'identifier' && HOPPER_NAME.test(text) ? 90 : 0;
}

/** The text of a condition, in which a macro that stands for `__CUDA_ARCH__` or for a test of it is spelled out. */
function spelledOut(tokens: readonly Token[], macros: Macros, within: readonly string[] = []): string {
  const spell = ({ text }: Token): string => {
    const macro = within.includes(text) || text.startsWith('__CUDA_ARCH') ? undefined : macros.get(text);
    if (!macro || macro.params || macro.body.length > ALIAS.tokens || within.length === ALIAS.depth) return text;
    const body = spelledOut(macro.body, macros, [...within, text]);
    return /__CUDA_ARCH|^\(*\d+\)*$/.test(body) && !/_SM\d/.test(text) ? body : text;
  };
  return tokens.map(spell).join('');
}

/** The newest architecture at which the condition of an `#if` changes, or 0. */
export function architectureTestedBy(condition: readonly Token[], macros: Macros): number {
  const text = spelledOut(condition, macros);
  const tests = text.matchAll(
    /__CUDA_ARCH__\)*([<>=!]+)\(*(\d{2,3})0\b|(?:__CUDA_ARCH_FEAT|CUT\w+_ARCH_\w*?)_SM(\d+)/g,
  );
  return Math.max(
    0,
    ...[...tests].map(([, op, level, named]) => Number(level ?? named) + Number(op === '>' || op === '<=')),
  );
}

/** The architecture that the condition of an `#if` asks for, or 0. */
export function architectureAskedBy(condition: readonly Token[], macros: Macros): number {
  const text = spelledOut(condition, macros);
  const [, least, exact] = /__CUDA_ARCH__\)*[>=]=(\d{2,3})0\b|__CUDA_ARCH_FEAT_SM(\d+)_ALL/.exec(text) ?? [];
  return Number(least ?? exact ?? 0);
}
