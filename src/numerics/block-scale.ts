import { rangeOf } from './round-style.ts';
import { type ScalarType, knownType } from './scalar-type.ts';

/** A run of values that share one scale factor. */
export interface BlockFormat {
  readonly name: string;
  readonly element: ScalarType;
  readonly scale: ScalarType;
  readonly length: number;
}

function blockFormat(name: string, element: string, scale: string, length: number): BlockFormat {
  return { name, element: knownType(`float_${element}_t`), scale: knownType(`float_${scale}_t`), length };
}

export const BLOCK_FORMATS: readonly BlockFormat[] = [
  blockFormat('NVFP4', 'e2m1', 'ue4m3', 16),
  blockFormat('MXFP4', 'e2m1', 'ue8m0', 32),
  blockFormat('MXFP6 E2M3', 'e2m3', 'ue8m0', 32),
  blockFormat('MXFP6 E3M2', 'e3m2', 'ue8m0', 32),
  blockFormat('MXFP8 E4M3', 'e4m3', 'ue8m0', 32),
  blockFormat('MXFP8 E5M2', 'e5m2', 'ue8m0', 32),
];

export interface ScaledBlock {
  /** The largest magnitude among the inputs. */
  readonly largest: number;
  readonly scale: number;
  /** `value` is `stored` times the scale. */
  readonly items: readonly { readonly input: number; readonly stored: number; readonly value: number }[];
}

/** The scale takes the largest magnitude to the element type's largest value, and is then rounded to its own type. */
function scaledBlock({ element, scale: scaleType }: BlockFormat, inputs: readonly number[]): ScaledBlock {
  const largest = Math.max(...inputs.map(Math.abs));
  const scale = scaleType.round(largest / rangeOf(element)[1]);
  const items = inputs.map((input) => {
    const stored = scale === 0 ? 0 : element.round(input / scale);
    return { input, stored, value: stored * scale };
  });
  return { largest, scale, items };
}

export function scaledBlocks(format: BlockFormat, inputs: readonly number[]): ScaledBlock[] {
  const { length } = format;
  return Array.from({ length: Math.ceil(inputs.length / length) }, (_, i) =>
    scaledBlock(format, inputs.slice(i * length, (i + 1) * length)),
  );
}
