import type { Result } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { headerName } from './prelude.ts';

export function cutlassName(cx: Context, name: string): Result | undefined {
  return headerName(cx, 'cutlass', name);
}
