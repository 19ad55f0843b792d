import { text as readAll } from 'node:stream/consumers';
import { binary, formula, hex, neighbours, packed, rounding, roundings } from '../numerics/anatomy.ts';
import { BLOCK_FORMATS, scaledBlocks } from '../numerics/block-scale.ts';
import { DATA_TYPES, dataTypeOf, typeSpelled } from '../numerics/data-type.ts';
import { NUMBER_FORMS, errorText, floatBits, numberText, parseFloatBits } from '../numerics/number-text.ts';
import { ROUND_STYLES, type RoundStyle, type Side, honouredStyles } from '../numerics/round-style.ts';
import { FLOAT, type ScalarType } from '../numerics/scalar-type.ts';
import { type Command, EXIT, UsageError, oneOf, parseCommandLine } from './command.ts';

interface Conversion {
  readonly type: ScalarType;
  readonly style: RoundStyle;
  readonly side: Side;
}

const isConvertible = ({ bits, category }: ScalarType): boolean => bits <= 32 && category !== 'bool';
const nameOf = (type: ScalarType): string => dataTypeOf(type)?.cpp ?? type.name;

function typeNamed(name: string | undefined): ScalarType {
  const type = name === undefined ? undefined : typeSpelled(name);
  if (type && isConvertible(type)) return type;
  const names = DATA_TYPES.filter((each) => isConvertible(each.type)).map(({ cpp }) => cpp);
  throw new UsageError(`--to takes one of ${names.join(', ')}${name === undefined ? '' : `, and got "${name}"`}`);
}

function styleNamed(name = 'round_to_nearest'): RoundStyle {
  const last = name.split('::').at(-1) ?? name;
  const style = ROUND_STYLES.find((each) => each === last || each === `round_${last}`);
  if (!style) throw new UsageError(`--round takes one of ${ROUND_STYLES.join(', ')}, and got "${name}"`);
  return style;
}

function jsonLine({ type, style, side }: Conversion, input: number): string {
  const back = hex(floatBits(rounding(type, input, style, side).value), 32);
  return JSON.stringify({ to: nameOf(type), round: style, f32: hex(input, 32), back });
}

function explanation({ type, style, side }: Conversion, input: number): string {
  const { value, pattern } = rounding(type, input, style, side);
  const { below, above } = neighbours(type, FLOAT.decode(input));
  const rows = [
    ['float', `${numberText(FLOAT.decode(input))}  ${hex(input, 32)}`],
    ['bits', `${binary(type, pattern)}  ${hex(pattern, type.bits)}`],
    ['value', formula(type, pattern)],
    ['below', below === undefined ? 'none' : numberText(below)],
    ['above', above === undefined ? 'none' : numberText(above)],
    ...roundings(type, input, side).map((each) => [each.style, `${numberText(each.value)}  ${errorText(each.error)}`]),
  ];
  const width = Math.max(...rows.map(([label]) => label.length));
  return [numberText(value), ...rows.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`)].join('\n');
}

function registerLine(type: ScalarType, patterns: readonly number[]): string {
  return `registers  ${packed(type, patterns)
    .map((word) => hex(word, 32))
    .join(' ')}`;
}

function blockLines(type: ScalarType, scale: string, inputs: readonly number[]): string[] {
  const format = BLOCK_FORMATS.find((each) => each.element === type && each.scale.name === `float_${scale}_t`);
  if (!format) {
    const elements = BLOCK_FORMATS.filter((each) => each.scale.name.includes(scale)).map((each) => each.element.name);
    throw new UsageError(`--scale ${scale} goes with ${elements.join(', ')}, and not with ${nameOf(type)}`);
  }
  return scaledBlocks(format, inputs.map(FLOAT.decode)).flatMap(({ scale: factor, items }) => [
    `scale  ${numberText(factor)}  ${hex(format.scale.encode(factor), 8)}`,
    ...items.map(
      ({ input, stored, value }) => `${numberText(value)}  stored ${numberText(stored)}  ${errorText(value - input)}`,
    ),
    registerLine(
      type,
      items.map(({ stored }) => type.encode(stored)),
    ),
  ]);
}

/** A value may start with a minus sign, which is no flag. It passes the parser behind a space. */
const shielded = (arg: string): string => (/^-([\d.]|inf|nan)/i.test(arg) ? ` ${arg}` : arg);

export const convertCommand: Command = {
  name: 'convert',
  usage: 'convert --to TYPE [--round STYLE] [--device] [--json | --explain | --scale ue8m0|ue4m3] [VALUE…]',
  summary: 'Floats rounded as NumericConverter rounds them. 0x… is the bits of a float. With no VALUE, standard input.',
  async run(args) {
    const { values, words, rest } = parseCommandLine(args.map(shielded), {
      to: { type: 'string' },
      round: { type: 'string' },
      scale: { type: 'string' },
      device: { type: 'boolean' },
      json: { type: 'boolean' },
      explain: { type: 'boolean' },
    });
    const [type, style] = [typeNamed(values.to), styleNamed(values.round)];
    const conversion: Conversion = { type, style, side: values.device ? 'device' : 'host' };
    const scale = oneOf(values.scale, '--scale', ['ue8m0', 'ue4m3']);
    if ([values.json, values.explain, scale].filter(Boolean).length > 1)
      throw new UsageError('give at most one of --json, --explain and --scale');
    if (scale && values.round)
      throw new UsageError('--scale always rounds to the nearest value, so it takes no --round');

    const texts = [...words, ...rest];
    const given =
      texts.length > 0 || process.stdin.isTTY ? texts : (await readAll(process.stdin)).split(/[\s,]+/).filter(Boolean);
    if (given.length === 0) throw new UsageError('there is no value to convert');
    const inputs = given.flatMap((text) => parseFloatBits(text) ?? []);
    if (inputs.length < given.length) {
      const at = given.findIndex((text) => parseFloatBits(text) === undefined);
      process.stderr.write(
        `error: value ${at + 1}, "${given[at].trim().slice(0, 40)}", is no number. Give ${NUMBER_FORMS}\n`,
      );
      return EXIT.finding;
    }
    if (values.round && !honouredStyles(type).includes(style))
      process.stderr.write(
        `warning: CUTLASS has no ${style} for ${nameOf(type)}, and does a static_cast in its place\n`,
      );

    const results = inputs.map((input) => rounding(type, input, style, conversion.side));
    let lines = results.map(({ value }) => numberText(value));
    if (scale) lines = blockLines(type, scale, inputs);
    if (values.json) lines = inputs.map((input) => jsonLine(conversion, input));
    if (values.explain) {
      const patterns = results.map(({ pattern }) => pattern);
      lines = [...inputs.map((input) => explanation(conversion, input)), registerLine(type, patterns)];
    }
    process.stdout.write(`${lines.join('\n')}\n`);
    return EXIT.fine;
  },
};
