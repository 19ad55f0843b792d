import { CuteError } from '../../../algebra/error.ts';
import { write } from '../../../machine/memory.ts';
import { type TensorInput, spanOfTensor } from '../../../machine/tensor-input.ts';
import { PointerType, type Type, isScalarType } from '../../../machine/type.ts';
import type { Value } from '../../../machine/value.ts';
import { DOUBLE, INT, type ScalarType, knownType } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { UserRecord } from '../types/record.ts';
import { Scope } from '../types/scope.ts';
import type { Context } from './context.ts';

const CUDA_NAMES: Readonly<Record<string, string>> = { half_t: '__half', bfloat16_t: '__nv_bfloat16' };

/** `f16` is CUTLASS's type in a text that uses CuTe, and CUDA's in any other. */
export function elementOf(cx: Context, { type, contents = [] }: TensorInput): ScalarType {
  if (!type) return contents.every(Number.isInteger) ? INT : knownType('float');
  return /\b(cute|cutlass)\b/.test(cx.inputs.clues('').text) ? type : knownType(CUDA_NAMES[type.name] ?? type.name);
}

/** An input such as `f16[4096,4096]` as what its parameter takes: a pointer, a `torch::Tensor`, or else a CuTe tensor. */
export function tensorArgument(
  cx: Context,
  tensor: TensorInput,
  declared: Type | undefined,
  evaluate: (text: string, scope: Scope) => Value,
): Value {
  const { m } = cx;
  const pointee = declared instanceof PointerType && isScalarType(declared.to) ? declared.to : undefined;
  const type = (tensor.type ? undefined : pointee) ?? elementOf(cx, tensor);
  if (pointee && tensor.contents && (pointee.bits !== type.bits || pointee.category !== type.category))
    throw new CuteError(`its elements are ${type.name}, and the parameter points to ${pointee.name}`);
  const data = m.heap.allocate({ space: 'global', type, count: spanOfTensor(tensor) });
  tensor.contents?.forEach((value, i) => write(m, data.element(i), new Scalar(DOUBLE, value)));
  if (declared instanceof PointerType) return data;
  const { shape, strides } = tensor;
  const cuteStrides = strides.map((stride) => (stride === 1 ? '_1{}' : stride));
  return evaluate(
    declared instanceof UserRecord
      ? `torch::from_blob(data, {${shape.join()}}, {${strides.join()}}, c10::CppTypeToScalarType<T>::value)`
      : `make_tensor(make_gmem_ptr(data), make_shape(${shape.join()}), make_stride(${cuteStrides.join()}))`,
    new Scope(cx.globals).with('data', data).with('T', type),
  );
}
