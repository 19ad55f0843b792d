import type {
  Expr,
  Initializer,
  Param,
  ParseOptions,
  Statement,
  TemplateParam,
} from '../../../../src/languages/cpp/syntax/ast.ts';
import { parse } from '../../../../src/languages/cpp/syntax/parse.ts';

const typeTemplates = new Set('Layout Shape Stride Step Tile Int Swizzle Tensor Copy_Atom MMA_Atom'.split(' '));
const functionTemplates = new Set('size shape stride layout rank get make_tensor recast'.split(' '));

export const options: ParseOptions = {
  file: 'main.cu',
  defines: [],
  library: {
    isType: (name) => typeTemplates.has(name) || /^(_\d+|X|dim3|half_t|size_t|u?int\d+_t)$/.test(name),
    isTemplate: (name) => typeTemplates.has(name) || functionTemplates.has(name),
  },
};

type Part = Expr | Statement | string | false | undefined;

function form(...parts: Part[]): string {
  const shown = parts.filter((part) => !!part).map((part) => (typeof part === 'string' ? part : show(part as Expr)));
  return `(${shown.join(' ')})`;
}

const list = (nodes: readonly (Expr | Statement)[]): string => nodes.map(show).join(' ');
const angled = (args?: readonly Expr[]): string => (args ? `<${list(args)}>` : '');
const initial = (init: Initializer): string => form(init.style === 'equals' ? '=' : 'args', ...init.args);

function param({ type, pack, name, fallback }: Param | TemplateParam): string {
  return (
    `${name ?? ''}${pack ? '...' : ''}${type ? `:${show(type)}` : ''}${fallback ? `=${show(fallback)}` : ''}` || '_'
  );
}

const header = (template?: readonly TemplateParam[]): Part => template && `template<${template.map(param).join(' ')}>`;

/** The tree as an s-expression. */
export function show(n: Expr | Statement): string {
  switch (n.kind) {
    case 'name':
      if (n.name[0] === '(') return 'unnamed';
      return `${n.scope ? `${show(n.scope)}::` : n.global ? '::' : ''}${n.name}${angled(n.args)}`;
    case 'member':
      return form(n.arrow ? '->' : '.', n.object, n.name + angled(n.args));
    case 'call':
      return form('call', n.callee, ...n.args);
    case 'launch':
      return form('launch', n.callee, `[${list(n.config)}]`, ...n.args);
    case 'braces': {
      const items = n.items.map((item, i) => (n.designators?.[i] ? `.${n.designators[i]}=` : '') + show(item));
      return `${n.type ? show(n.type) : ''}{${items.join(' ')}}`;
    }
    case 'lambda': {
      const captures = n.captures.map((c) => (c.byReference ? '&' : '') + c.name + (c.init ? `=${show(c.init)}` : ''));
      return form('lambda', `[${[n.defaultCapture ?? [], captures].flat().join(' ')}]`, n.fn);
    }
    case 'fold':
      return form('fold', n.side, n.op, n.pattern, n.init);
    case 'integer':
    case 'float':
      return `${n.value}${n.userSuffix ?? ''}${n.type === 'int' ? '' : `:${n.type}`}`;
    case 'char':
      return `char:${n.value}`;
    case 'string':
    case 'bool':
      return JSON.stringify(n.value);
    case 'index':
      return form('[]', n.object, n.index);
    case 'unary':
      return form(n.op, n.operand);
    case 'increment':
      return n.prefix ? form(n.op + n.op, n.operand) : form(n.operand, n.op + n.op);
    case 'binary':
      return form(n.op, n.left, n.right);
    case 'assign':
      return form(`${n.op ?? ''}=`, n.target, n.value);
    case 'conditional':
      return form('?', n.condition, n.then, n.otherwise);
    case 'cast':
      return form('cast', n.type, n.operand);
    case 'sizeof':
    case 'alignof':
    case 'decltype':
    case 'delete':
    case 'throw':
      return form(n.kind, n.operand);
    case 'packSize':
      return form('sizeof...', n.name);
    case 'expand':
      return `${show(n.pattern)}...`;
    case 'new':
      return form('new', n.type, n.count && `[${show(n.count)}]`, ...(n.args ?? []));
    case 'fundamental':
      return n.name.replaceAll(' ', '-');
    case 'auto':
      return n.exact ? 'decltype-auto' : 'auto';
    case 'const':
    case 'pointer':
      return form(n.kind, n.of);
    case 'reference':
      return form(n.rvalue ? 'rvalue' : 'ref', n.of);
    case 'array':
      return form('array', n.of, n.length);
    case 'variable': {
      const aligned = n.alignment && form('align', n.alignment);
      const name = (n.owner ? `${n.owner.name}::` : '') + n.name + angled(n.specializes);
      return form('var', header(n.template), ...n.specifiers, aligned, name, n.type, n.init && initial(n.init));
    }
    case 'bindings':
      return form('bind', `[${n.names.map(({ name }) => name).join(' ')}]`, n.type, n.init);
    case 'function':
      return form(
        'fn',
        header(n.template),
        ...n.specifiers,
        n.launchBounds && form('bounds', ...n.launchBounds),
        (n.owner ? `${show(n.owner)}::` : '') + n.name + angled(n.specializes),
        form(...n.params.map(param), n.variadic && '...'),
        n.returns,
        ...(n.memberInits ?? []).map(({ target, init }) => form(target, initial(init))),
        n.body,
      );
    case 'struct':
      return form(
        n.union ? 'union' : 'struct',
        header(n.template),
        n.alignment && form('align', n.alignment),
        n.name && n.name.replace(/^\(.*/, 'unnamed') + angled(n.specializes),
        n.bases.length > 0 && form(':', ...n.bases),
        n.members && `{${list(n.members)}}`,
      );
    case 'enum': {
      const members = n.members.map(({ name, value }) => name + (value ? `=${show(value)}` : ''));
      return form('enum', n.scoped && 'class', n.name, n.underlying, `{${members.join(' ')}}`);
    }
    case 'alias':
      return form('alias', header(n.template), n.name, n.type);
    case 'block':
      return `{${list(n.body)}}`;
    case 'if':
      return form('if', n.constexpr && 'constexpr', n.init, n.condition, n.then, n.otherwise);
    case 'loop':
      return form(n.testsLast ? 'do' : 'loop', n.init, n.condition, n.step, n.body);
    case 'rangeLoop':
      return form('each', n.variable, n.range, n.body);
    case 'switch':
      return form('switch', n.subject, ...n.sections.map(({ value, body }) => form(value ?? 'default', ...body)));
    case 'asm': {
      const operands = [n.outputs, n.inputs].map((side) =>
        form(...side.map((o) => `${o.constraint}:${show(o.value)}`)),
      );
      return form('asm', JSON.stringify(n.text), ...operands);
    }
    case 'group':
      return form('group', ...n.body);
    case 'namespace':
      return form('namespace', n.name, ...n.body);
    case 'usingNamespace':
      return form('using-namespace', n.target);
    case 'using':
      return form('using', n.name, n.target);
    case 'staticAssert':
      return form('static_assert', n.condition, n.message && JSON.stringify(n.message));
    case 'expression':
      return show(n.value);
    case 'return':
      return form('return', n.value);
    case 'goto':
      return form('goto', n.label);
    case 'label':
      return `${n.name}:`;
    case 'broken':
      return form('broken', ...n.declares.map(({ name }) => name));
    default:
      return n.kind.replace('functionType', 'function');
  }
}

/** The statements as s-expressions, and the problems as `line:column message`. */
export function read(text: string, changes: Partial<ParseOptions> = {}): { tree: string; problems: string[] } {
  const { body, problems } = parse(text, { ...options, ...changes });
  return {
    tree: list(body),
    problems: problems.map(({ severity, span, message }) => {
      return `${span.line}:${span.column} ${severity === 'warning' ? 'warning: ' : ''}${message}`;
    }),
  };
}
