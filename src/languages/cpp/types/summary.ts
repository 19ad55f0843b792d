import { load } from '../../../machine/memory.ts';
import { VOID } from '../../../machine/type.ts';
import type { Value } from '../../../machine/value.ts';
import { ULONG } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { AliasDecl } from '../syntax/ast.ts';
import type { TypeContext } from './context.ts';
import { UserRecord } from './record.ts';
import { resolved } from './scope.ts';

/** The members in which CUTLASS's collectives and kernels keep what a builder has picked. */
const PICKED = [
  'DispatchPolicy',
  'DispatchPolicy::Stages',
  'DispatchPolicy::StagesC',
  'DispatchPolicy::StagesD',
  'TileShape',
  'EpilogueTile',
  'TiledMma',
  ...['SmemLayout', 'GmemTiledCopy', 'SmemCopyAtom'].flatMap((part) => [`${part}A`, `${part}B`]),
  'SmemLayoutC',
  'SmemLayoutD',
  ...['G2S', 'S2G', 'S2R', 'R2S', 'T2R'].map((way) => `CopyOp${way}`),
  'NumLoadWarpGroups',
  'NumMmaWarpGroups',
  'MaxThreadsPerBlock',
];

function memberAt(cx: TypeContext, record: UserRecord, path: string): Value | undefined {
  return path.split('::').reduce<Value | undefined>((owner, name) => {
    const found = owner instanceof UserRecord ? owner.member(name) : undefined;
    return found === undefined ? undefined : load(cx.m, resolved(found));
  }, record);
}

/** Shows, at the program's alias of a collective or a kernel of CUTLASS, what was picked for it. */
export function showPicked(
  cx: TypeContext,
  { name, nameSpan: span, span: { endLine } }: AliasDecl,
  record: UserRecord,
): void {
  const storage = memberAt(cx, record, 'SharedStorage');
  if (!(storage instanceof UserRecord) || record.member('DispatchPolicy') === undefined) return;
  const show = (label: string, value: Value): unknown =>
    cx.m.bind({ name: label, span, endLine, role: 'alias', scope: cx.owner }, value);
  for (const path of PICKED) {
    const value = memberAt(cx, record, path);
    if (value !== undefined && value !== VOID) show(`${name}::${path.replace('DispatchPolicy::', '')}`, value);
  }
  if (storage.bits > 0) show(`sizeof(${name}::SharedStorage)`, new Scalar(ULONG, storage.bits / 8, true));
}
