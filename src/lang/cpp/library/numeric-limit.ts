import { DOUBLE, FLOAT, type ScalarType } from '../../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { Unsupported } from '../../runtime/signals.ts';

/** `which` is `max`, `min`, `lowest` or `epsilon`, as in `std::numeric_limits`. */
export function limit(type: ScalarType, which: string): Scalar {
  if (type.category !== 'float') {
    const top = 1n << BigInt(type.bits - Number(type.signed));
    return wideScalar(type, [which === 'max' ? top - 1n : type.signed && which !== 'epsilon' ? -top : 0n], true);
  }
  const [smallest, largest] =
    type === FLOAT ? [2 ** -126, 2 ** 128 - 2 ** 104] : type === DOUBLE ? [2 ** -1022, Number.MAX_VALUE] : [];
  if (smallest === undefined || largest === undefined)
    throw new Unsupported(`the limits of ${type.name} are not modelled`);
  return new Scalar(
    type,
    which === 'epsilon'
      ? type === FLOAT
        ? 2 ** -23
        : Number.EPSILON
      : which === 'min'
        ? smallest
        : which === 'max'
          ? largest
          : -largest,
    true,
  );
}
