import { after } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { BOOL, type ScalarType } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { runInlineAsm } from '../../ptx/run.ts';
import { reinterpret } from '../../ptx/types.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { asNumeric } from '../compile/merge.ts';
import { converted } from '../compile/number.ts';
import { toRuntime } from './bridge.ts';
import { natives, text } from './native.ts';

/** A register's bits as the type that the program has asked for. */
function asType(cx: Context, value: Value, type: ScalarType): Value {
  return value instanceof Scalar && value.type.bits === type.bits && type !== BOOL
    ? reinterpret(value, type)
    : converted(cx, value, type);
}

export const assemblyNatives = natives({
  /** Inline PTX in LLVM's form. Gives a value of each of the types. */
  _ptx(cx, code: Value, constraints: Value, given: readonly Value[], types: readonly ScalarType[]) {
    const inputs = given.map((input) => asNumeric(toRuntime(input)));
    if (cx.isDry) {
      for (const input of inputs) if (input instanceof Pointer) cx.m.undoLog.noteBuffer(input.buffer);
      return types.map((type) => new Unknown('it is known at run time', type));
    }
    return after(runInlineAsm(cx.m, text(code), text(constraints), inputs, types), (results) => {
      cx.endAtError();
      return types.map((type, i) =>
        asType(cx, results[i] ?? fail('ValueError', 'the constraints name too few results'), type),
      );
    });
  },
});
