import { OnDemand } from '../../../machine/on-demand.ts';
import type { Result } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { Namespace } from '../types/scope.ts';

/** The `cutlass` namespace: arrays, converters, complex numbers, and the tensors and layouts of CUTLASS 2.x. */
export const cutlassVocabulary = new OnDemand(() => import('./cutlass-scope.ts'));

const INNER_SPACES = /^(layout|gemm|warp|thread|transform|reference|host|device_memory|epilogue|collective|detail)$/;

export function cutlassName(cx: Context, name: string): Result | undefined {
  return cutlassVocabulary.get().lookUp(cx, name);
}

/** The namespaces inside `cutlass` are not told apart. */
export function cutlassNamespace(name: string): Namespace | undefined {
  return INNER_SPACES.test(name) ? new Namespace(name, undefined, 'cutlass') : undefined;
}
