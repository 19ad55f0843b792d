import type { Expr, StructDecl } from '../../languages/cpp/syntax/ast.ts';
import { type Node, walk } from '../../languages/cpp/syntax/walk.ts';
import { requireAllRead } from './hidden.ts';
import { type Declaration, isKernel, isShared } from './names.ts';
import { type Program, refuse } from './subject.ts';

/** A field of a struct whose objects are all in shared memory, and are reached only field by field. */
export interface Field {
  readonly uses: Expr[];
  /** Where the size of a struct that holds it is taken. */
  readonly sizes: Node[];
  /** Where other shared memory is cast to such a struct, with the struct's name and that memory. */
  readonly casts: { readonly type: string; readonly storage: Declaration }[];
}

const TYPE_PARTS: readonly Node['kind'][] = ['const', 'pointer', 'reference', 'array'];

function isIndirect(type: Expr | undefined): boolean {
  return type?.kind === 'const' ? isIndirect(type.of) : type?.kind === 'pointer' || type?.kind === 'reference';
}

/** The expressions that stand for an object of the struct, or for its address. */
function objectsOf(program: Program, struct: StructDecl, found: Field): Set<Node> {
  const { source, names } = program;
  const outer = source.ancestorsOf(struct).find((node) => node.kind === 'struct');
  if (struct.union)
    refuse(`it is part of a union (${source.placeOf(struct.span)}), whose other members lie in the same memory`);
  if (!struct.name) return outer ? objectsOf(program, outer, found) : new Set();
  const { name } = struct;
  const objects = new Set<Node>();
  const lose = ({ span }: Node): never =>
    refuse(`${source.placeOf(span)} also uses the struct that holds it, outside shared memory or as a whole`);
  const hold = (holder: Declaration | undefined, at: Node): void => {
    requireAllRead(program, holder ?? lose(at));
    holder?.uses.forEach((use) => objects.add(use));
  };

  requireAllRead(program, { name, span: struct.nameSpan });
  walk(struct.members, (node) => void (node.kind === 'this' && objects.add(node)));
  const mentions = new Set<Node>(names.mentionsOf(name));
  for (const mention of mentions) {
    let type = mention;
    for (let above = source.parentOf(type); above && TYPE_PARTS.includes(above.kind); above = source.parentOf(type))
      type = above;
    const parent = source.parentOf(type) ?? lose(type);
    if (parent.kind === 'variable' && parent.type === type) {
      const declaration = names.at(parent) ?? lose(parent);
      if (declaration.scope?.kind === 'struct' && !isIndirect(parent.type))
        usesOf(program, declaration, found).forEach((use) => objects.add(use));
      else if (isShared(declaration) !== (isIndirect(parent.type) && declaration.scope?.kind === 'block'))
        hold(declaration, parent);
      else lose(parent);
    } else if (parent.kind === 'function') {
      const param = parent.params.find((each) => each.type === type);
      hold(param && isIndirect(param.type) && !isKernel(parent) ? names.at(param) : undefined, type);
    } else if (parent.kind === 'cast' && parent.type === type) {
      const storage = names.of(parent.operand);
      if (!storage || !isShared(storage) || storage.uses.length > 1) return lose(parent);
      requireAllRead(program, storage);
      found.casts.push({ type: name, storage });
      objects.add(parent);
    } else if (parent.kind === 'alias') names.at(parent)?.uses.forEach((use) => mentions.add(use));
    else if (parent.kind === 'sizeof') found.sizes.push(parent);
    else if (parent.kind !== 'alignof' && !(parent.kind === 'name' && parent.scope === type)) lose(parent);
  }

  for (const object of objects) {
    const parent = source.parentOf(object) ?? lose(object);
    if (parent.kind === 'unary' || (parent.kind === 'index' && parent.object === object)) objects.add(parent);
    else if (parent.kind === 'variable')
      hold(
        isIndirect(parent.type) || (object.kind === 'cast' && parent.type.kind === 'auto')
          ? names.at(parent)
          : undefined,
        parent,
      );
    else if (parent.kind === 'sizeof') found.sizes.push(parent);
    else if (parent.kind === 'call') {
      const params = names.parametersFor(parent, object);
      if (params.length === 0) lose(parent);
      for (const param of params) hold(isIndirect(param.type) ? param : undefined, parent);
    } else if (parent.kind !== 'member') lose(parent);
  }
  // A template's parameter may also be given objects of another struct, which has a field of the same name.
  for (const { role, scope, name: own } of new Set([...objects].flatMap((object) => names.of(object) ?? []))) {
    if (role !== 'parameter' || scope?.kind !== 'function') continue;
    const position = scope.params.findIndex((param) => param.name === own);
    const other = names.callsOf(scope).find(({ args }) => !objects.has(args[position]));
    if (other) lose(other);
  }
  return objects;
}

function usesOf(program: Program, field: Declaration, found: Field): Expr[] {
  const { scope, name, span, uses } = field;
  if (scope?.kind !== 'struct') return uses;
  const objects = objectsOf(program, scope, found);
  const stray = uses.find((use) => use.kind === 'name' && !program.source.ancestorsOf(use).includes(scope));
  if (stray) refuse(`${program.source.placeOf(stray.span)} may name \`${name}\` from outside its struct`);
  requireAllRead(program, { name, span });
  return uses.filter((use) => use.kind !== 'member' || objects.has(use.object));
}

export function fieldOf(program: Program, declaration: Declaration): Field {
  const found: Field = { uses: [], sizes: [], casts: [] };
  found.uses.push(...usesOf(program, declaration, found));
  return found;
}
