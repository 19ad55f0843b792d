import type { EntryPoint } from '../../entries/cpp/entry.ts';
import type { FunctionDecl, Param, TemplateParam } from '../../languages/cpp/syntax/ast.ts';
import { bareType, plainName } from '../../languages/cpp/syntax/walk.ts';
import type { InputCode } from './inputs.ts';
import type { Program } from './program.ts';

/** How the harness names the function or type that a run starts from, and what it passes. */
export interface EntryCall {
  /** Declarations at the top level. */
  readonly types: readonly string[];
  /** Statements before the call. */
  readonly locals: readonly string[];
  /** With its template arguments. */
  readonly callee: string;
  /** Whether none of those is left to be deduced. */
  readonly isComplete: boolean;
  readonly args: readonly string[];
}

const inputName = (param: Param, i: number, inputs: InputCode): string =>
  param.name ?? [plainName(bareType(param.type)) ?? ''].find((name) => inputs.has(name)) ?? `argument${i + 1}`;

function templateArgument(
  param: TemplateParam,
  params: readonly Param[],
  inputs: InputCode,
  program: Program,
  types: string[],
): string | undefined {
  const name = param.name ?? '';
  if (inputs.has(name)) return param.type ? inputs.value(name) : inputs.type(name);
  if (inputs.members(name).length > 0) {
    types.push(`struct Assumed${name} ${inputs.structBody(name)};`);
    return `Assumed${name}`;
  }
  const i = params.findIndex(({ type }) => plainName(bareType(type)) === name);
  if (i >= 0) return `decltype(the_${inputName(params[i], i, inputs)})`;
  return param.fallback && program.excerpts.of(param.fallback.span);
}

function argumentsOf(
  decl: FunctionDecl,
  inputs: InputCode,
  program: Program,
  isComplete: boolean,
): Pick<EntryCall, 'locals' | 'args'> {
  const [locals, args]: string[][] = [[], []];
  const generic = new Set(decl.template?.map(({ name }) => name));
  for (const [i, param] of decl.params.entries()) {
    const name = inputName(param, i, inputs);
    const [local, type, members] = [`the_${name}`, bareType(param.type), inputs.members(name)];
    if (param.pack || (param.fallback && !inputs.has(name))) break;
    const isGeneric = type.kind === 'auto' || generic.has(plainName(type));
    if (inputs.has(name)) locals.push(`auto ${local} = ${inputs.value(name)};`);
    else if (isGeneric && !inputs.has(plainName(type) ?? ''))
      locals.push(`struct ${inputs.structBody(name)} ${local};`);
    else if (members.length > 0) {
      locals.push(`${isGeneric ? inputs.type(plainName(type) ?? '') : program.excerpts.of(type.span)} ${local}{};`);
      for (const field of members)
        locals.push(
          `${local}.${field.member} = ${inputs.isPlain(field.name) ? `as_declared(${inputs.value(field.name)})` : inputs.value(field.name)};`,
        );
    } else {
      args.push('{}');
      continue;
    }
    const converts =
      isComplete && type.kind !== 'auto' && type === param.type && inputs.has(name) && inputs.isPlain(name);
    args.push(
      converts || (isComplete && type.kind === 'pointer' && inputs.has(name)) ? `as_declared(${local})` : local,
    );
  }
  return { locals, args };
}

export function entryCall({ decl, namespaces, name }: EntryPoint, inputs: InputCode, program: Program): EntryCall {
  const types: string[] = [];
  const params = decl.kind === 'function' ? decl.params : [];
  const named = (decl.template ?? [])
    .filter(({ pack }) => !pack)
    .map((param) => templateArgument(param, params, inputs, program, types));
  const isComplete = !named.includes(undefined);
  const given = isComplete ? named : named.slice(0, named.indexOf(undefined));
  // An entry that the user wrote with template arguments stands as written.
  const written = /^[^<]+<.*>[\w:]*?(?=(:\d+)?$)/s.exec(program.options.entry?.trim() ?? '')?.[0];
  const callee = written ?? `::${[...namespaces, name].join('::')}${decl.template ? `<${given.join(', ')}>` : ''}`;
  const call = decl.kind === 'function' ? argumentsOf(decl, inputs, program, isComplete) : { locals: [], args: [] };
  // Parameters' types and the Inputs are written as seen from the entry's own namespace.
  const opened = namespaces.map((_name, i) => `using namespace ::${namespaces.slice(0, i + 1).join('::')};`);
  return { types: [...opened, ...types], callee, isComplete, ...call };
}
