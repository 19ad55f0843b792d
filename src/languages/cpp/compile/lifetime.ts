import { load } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Step, start } from '../../../machine/step.ts';
import type { Type } from '../../../machine/type.ts';
import { Cell, NOTHING, type Ref, type Result, Stored, Struct, isRef } from '../../../machine/value.ts';
import { fieldPointer, viewAs } from '../../../machine/view.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import { perNode } from '../syntax/walk.ts';
import { recordOf } from '../types/member-lookup.ts';
import type { UserRecord } from '../types/record.ts';
import { Overloads, type Scope } from '../types/scope.ts';
import { typeOfResult } from '../types/type-expression.ts';
import { elementsOf, someRecord } from './aggregate.ts';
import { callOverloads } from './call.ts';
import type { Context } from './context.ts';
import { fieldOf } from './member.ts';

// How objects end: variables with their scope, and temporaries with their statement.

export const runsCodeToEnd = perNode((type: Type): boolean =>
  someRecord(type, (record) => record.destructor !== undefined),
);

/** A base as an object of its own. While it ends, what derived from it is gone, and so are its virtual methods. */
function baseAlone(object: Ref, record: UserRecord, type: UserRecord): Result {
  const memory = object instanceof Stored ? object.pointer : object instanceof Cell ? object.memory : undefined;
  if (memory) return new Stored(fieldPointer(memory, { at: record.basePart(type)?.at ?? 0, type }));
  const base = viewAs(object, type);
  return base instanceof Cell ? new Cell(base.name, base.value, base.threads) : NOTHING;
}

/** Ends objects, the last one first: each runs its destructor, and then ends its fields and its bases. */
export function* destroy(cx: Context, objects: readonly Result[]): Run<void> {
  for (const object of objects.toReversed()) {
    const [record, type] = [recordOf(object), typeOfResult(cx, object)];
    if (!runsCodeToEnd(type) || !isRef(object)) continue;
    if (!record) {
      yield* destroy(cx, elementsOf(load(cx.m, object) as Pointer));
      continue;
    }
    const own = record.destructor;
    if (own) yield* callOverloads(cx, new Overloads(own.name, own.candidates, [], object), []);
    const fields = record.fields.filter(
      ({ owner, type: own, variant }) => owner === record && !variant && runsCodeToEnd(own),
    );
    const bases = record.parents.filter(runsCodeToEnd).map((parent) => baseAlone(object, record, parent));
    yield* destroy(cx, [...bases, ...fields.map(({ name }) => fieldOf(cx, object, name))]);
  }
}

/** Notes what an expression has made, if it has a destructor to run. */
export function noteTemporary({ frame, m }: Context, result: Result): Result {
  if (result instanceof Struct && m.unevaluated === 0 && runsCodeToEnd(result.type)) {
    m.lockstep?.refuse();
    (frame.temporaries ??= new Set()).add(result);
  }
  return result;
}

/** A temporary that becomes a variable, or a part of one, lives on. False if it was no temporary. */
export function keepTemporary({ frame }: Context, result: Result): boolean {
  return result instanceof Struct && !!frame.temporaries?.delete(result);
}

export function endTemporaries(cx: Context): Step<void> {
  const { frame, m } = cx;
  const objects = [...(frame.temporaries ?? [])].map((object) => new Cell('a temporary', object, m.mask.count));
  frame.temporaries = undefined;
  return start(destroy(cx, objects));
}

export function endWithScope({ m }: Context, scope: Scope, object: Result): void {
  (scope.mortals ??= []).push([m.mask, object]);
}
