import { CuteError } from '../../../algebra/error.ts';
import { findDefinition, findOperation } from '../../../atoms/catalogue/catalogue.ts';
import { ENUMERATIONS, majorOf } from '../../../atoms/catalogue/enumeration.ts';
import { sparseElement } from '../../../atoms/catalogue/mma-element.ts';
import type { Definition, Parameter } from '../../../atoms/catalogue/operation.ts';
import { SMEM_ATOMS, WIDEST_FIRST, smemAtom } from '../../../atoms/catalogue/smem-atom.ts';
import { INT, type ScalarType } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { asType, constantOf } from '../../../cute/builtin.ts';
import { type Type, ValueType } from '../../../machine/type.ts';
import { type Value, isOperation } from '../../../machine/value.ts';
import { asOpArgument } from './atom-selectors.ts';
import { LibraryTemplate, argument } from '../types/library-template.ts';

// The catalogue as C++ names it: its classes, templates, namespaces and enums.

/** GMMA's and UMMA's enums have the same names and other values, so one cannot stand for the other. */
function checkEnum({ name, kind }: Parameter, arg: Value): void {
  if (typeof kind === 'object' && arg instanceof Scalar && arg.type !== kind && ENUMERATIONS.has(arg.type.name))
    throw new CuteError(`${name} must be a ${kind.name}, and is a ${arg.type.name}`);
}

function operationTemplate({ name, parameters = [] }: Definition): LibraryTemplate {
  const typeAt = (i: number): Scalar['type'] => (typeof parameters[i]?.kind === 'object' ? parameters[i].kind : INT);
  return new LibraryTemplate(`${name}<…>`, '', {
    make(_cx, args) {
      parameters.forEach((parameter, i) => checkEnum(parameter, args[i]));
      return new ValueType(findOperation(name, args.map(asOpArgument))!);
    },
    split: (_cx, x) =>
      isOperation(x) && x.family === name
        ? x.args.map((arg, i) => (typeof arg === 'number' ? new Scalar(typeAt(i), arg, true) : arg))
        : undefined,
  });
}

const templates = new Map<Definition, LibraryTemplate>();

/** An operation, the template of one, or an enum such as `GMMA::Major`. */
export function atomName(name: string): Value | undefined {
  const definition = findDefinition(name);
  if (!definition) return ENUMERATIONS.get(name);
  if (!definition.parameters) return new ValueType(findOperation(name)!);
  if (!templates.has(definition)) templates.set(definition, operationTemplate(definition));
  return templates.get(definition);
}

export function enumeratorOf(type: Type, name: string): Value | undefined {
  const enumeration = ENUMERATIONS.get(type.name);
  if (!enumeration || !Object.hasOwn(enumeration.enumerators, name)) return undefined;
  return new Scalar(enumeration, enumeration.enumerators[name], true);
}

const SMEM_HELP =
  'The smallest tile of shared memory that wgmma and tcgen05 read with this swizzle, which acts on byte addresses.';

/** The shared-memory layout atoms, and the type of a sparse operand. */
export function atomTypes(): [string, Value][] {
  const bitsOf = (args: readonly Value[]): number => asType(argument(args, 0)).bits;
  return [
    ...SMEM_ATOMS.flatMap(({ name, major, mode }): [string, Value][] => [
      [
        name,
        new LibraryTemplate(`${name}<T>`, SMEM_HELP, {
          make: (_cx, args) => new ValueType(smemAtom(major, mode, bitsOf(args))),
        }),
      ],
      [`${name}_Bits`, new ValueType(smemAtom(major, mode, 1))],
    ]),
    [
      'sparse_elem',
      new LibraryTemplate('sparse_elem<S, T>', 'One stored T that stands for S elements of a sparse operand.', {
        make: (_cx, args) => sparseElement(constantOf(argument(args, 0)), asType(argument(args, 1)) as ScalarType),
      }),
    ],
    ...WIDEST_FIRST.map((mode): [string, Value] => [
      `Layout_${mode}_Atom`,
      new LibraryTemplate(`Layout_${mode}_Atom<T, Major>`, SMEM_HELP, {
        make: (_cx, args) => new ValueType(smemAtom(majorOf(constantOf(argument(args, 1))), mode, bitsOf(args))),
      }),
    ]),
  ];
}
