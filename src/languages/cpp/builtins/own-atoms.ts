import { CuteError } from '../../../algebra/error.ts';
import { Layout } from '../../../algebra/layout.ts';
import { leaves } from '../../../algebra/tree.ts';
import { IN_REGISTERS } from '../../../atoms/catalogue/mma-element.ts';
import type { CopyOperation, MmaOperation, Operation, RegisterFile } from '../../../atoms/catalogue/operation.ts';
import { Builtin, Call, asIntTuple } from '../../../cute/builtin.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { perOwner } from '../../../machine/block.ts';
import { load } from '../../../machine/memory.ts';
import { UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { ArrayType, asValue, isScalarType } from '../../../machine/type.ts';
import { Struct, Unknown, type Value } from '../../../machine/value.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import { type Context, contextOf } from '../compile/context.ts';
import { lookUp } from '../compile/name.ts';
import { UserRecord } from '../types/record.ts';
import { resolved } from '../types/scope.ts';
import { specializedBuiltIn } from '../types/template.ts';
import { checkWrappedPtx } from './wrapped-ptx.ts';

// A specialisation of MMA_Traits or Copy_Traits makes an operation like those of the catalogue.

const TRAITS = { mma: 'MMA_Traits', copy: 'Copy_Traits' } as const;

/** Reads what a struct must declare. */
class Members {
  constructor(
    private readonly cx: Context,
    readonly record: UserRecord,
  ) {}

  optional(name: string): Value | undefined {
    const found = this.record.member(name);
    return found === undefined ? undefined : load(this.cx.m, resolved(found));
  }

  value(name: string): Value {
    const found = this.optional(name) ?? this.record.gap;
    if (found instanceof Unknown) throw new UnknownOperand(found.cause);
    if (found === undefined) throw new CuteError(`\`${this.record.label}\` must declare \`${name}\``);
    return asValue(found);
  }

  layout(name: string): Layout {
    const found = this.value(name);
    if (found instanceof Layout) return found;
    throw new CuteError(`\`${name}\` of \`${this.record.label}\` must be a Layout`);
  }

  element(name: string): ScalarType {
    const found = this.value(name);
    if (isScalarType(found)) return found;
    throw new Unsupported(`an atom whose \`${name}\` is no number is not followed`);
  }

  registers(name: string): RegisterFile {
    const found = this.value(name);
    if (found instanceof ArrayType && isScalarType(found.of)) return { type: found.of, count: found.length };
    throw new Unsupported(`an atom whose \`${name}\` is no array of numbers is not followed`);
  }
}

type Identity = Pick<Operation, 'name' | 'family' | 'args' | 'arch' | 'ptx' | 'summary' | 'thrId' | 'own'>;

function identityOf(cx: Context, kind: Operation['kind'], op: Members, traits: Members): Identity {
  const { name } = op.record;
  // A program that unpacks the tensors itself may pass the function anything.
  const unpacker = `${kind}_unpack`;
  const unpacks =
    lookUp(cx, cx.globals, unpacker) !== undefined ||
    traits.record.decl.members?.some((member) => member.kind === 'function' && member.name === unpacker);
  const own = {
    call: unpacks ? undefined : op.optional(kind === 'mma' ? 'fma' : 'copy'),
    traitsMember: (member: string) => traits.optional(member),
  };
  return {
    name,
    family: name,
    args: [],
    arch: 0,
    ptx: '',
    summary: "An atom of the program's own.",
    thrId: traits.layout('ThrID'),
    own,
  };
}

function ownMma(cx: Context, op: Members, traits: Members): MmaOperation {
  const [m, n, k] = leaves(asIntTuple(cx.m, traits.value('Shape_MNK'))).map(Number);
  const [d, a, b, c] = [...'DABC'].map((side) => traits.element(`ValType${side}`));
  const files = [...'DABC'].map((side) => op.registers(`${side}Registers`));
  return {
    kind: 'mma',
    ...identityOf(cx, 'mma', op, traits),
    shape: [m, n, k],
    a: traits.layout('ALayout'),
    b: traits.layout('BLayout'),
    c: traits.layout('CLayout'),
    types: { d, a, b, c },
    elements: { a, b },
    registers: { d: files[0], a: files[1], b: files[2], c: files[3] },
    sources: IN_REGISTERS,
    arithmetic: 'multiply',
  };
}

function ownCopy(cx: Context, op: Members, traits: Members): CopyOperation {
  return {
    kind: 'copy',
    ...identityOf(cx, 'copy', op, traits),
    instruction: 'plain',
    src: traits.layout('SrcLayout'),
    dst: traits.layout('DstLayout'),
    ref: traits.layout('RefLayout'),
    registers: { src: op.registers('SRegisters'), dst: op.registers('DRegisters') },
  };
}

const made = perOwner<Context, Map<UserRecord, Operation>>(() => new Map());

/** `given` is the program's struct for an instruction, or its traits. Undefined if it is neither. */
export function ownOperation(cx: Context, given: Value, kind: Operation['kind']): Operation | undefined {
  const type = given instanceof Struct ? given.type : given;
  if (!(type instanceof UserRecord)) return undefined;
  const isTraits = type.template?.name === TRAITS[kind];
  const [op, traits] = isTraits ? [type.args[0], type] : [type, specializedBuiltIn(cx, TRAITS[kind], [type])];
  if (!(op instanceof UserRecord) || !(traits instanceof UserRecord)) return undefined;
  const known = made(cx).get(traits);
  if (known) return known;
  const operation = (kind === 'mma' ? ownMma : ownCopy)(cx, new Members(cx, op), new Members(cx, traits));
  made(cx).set(traits, operation);
  checkWrappedPtx(cx.m, operation, traits.decl.nameSpan);
  return operation;
}

/** CuTe's `make_tiled_mma`, which also takes a bare instruction. */
export function tiledMmaMaker(): Builtin {
  const { definition } = cuteFunctions.get('make_tiled_mma') as Builtin;
  const withOperation = ({ m, args, templateArgs }: Call): Call =>
    new Call(
      m,
      args.map((arg, i) =>
        i === 0 && (arg instanceof Struct || arg instanceof UserRecord)
          ? (ownOperation(contextOf(m), arg, 'mma') ?? arg)
          : arg,
      ),
      templateArgs,
    );
  return new Builtin({ ...definition, call: (c) => definition.call?.(withOperation(c)) ?? c.value(0) });
}
