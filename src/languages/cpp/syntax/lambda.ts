import type { Capture, Expr, FunctionDecl, Lambda, Statement } from './ast.ts';
import { block } from './block.ts';
import { headConstraints, parameterConstraints } from './constraint.ts';
import type { Cursor } from './cursor.ts';
import { assignment, braces, callArguments } from './expression.ts';
import { functionQualifiers, parameters } from './function.ts';
import { newScope, variable } from './scope.ts';
import { templateParameters } from './template-parameters.ts';
import { walk } from './walk.ts';

/** Nothing for `this`: a lambda in a method sees the members anyway. */
function capture(p: Cursor): Capture | undefined {
  if (p.accept('this')) return undefined;
  if (p.accept('*')) return (p.expect('this'), { name: '*this', byReference: false });
  const byReference = p.accept('&');
  p.accept('...');
  const name = p.identifier().text;
  p.accept('...');
  const listed = p.is('{') ? braces(p, p.at) : undefined;
  const direct = listed?.kind === 'braces' ? listed.items : p.is('(') ? callArguments(p) : [];
  const init = p.accept('=') ? p.nested('none', assignment) : direct.at(0);
  if (init) p.declare(name, variable);
  return { name, byReference, ...(init && { init }) };
}

export function lambda(p: Cursor): Lambda {
  return p.within(newScope('block', p.scope), () => {
    const start = p.at;
    const captures: Capture[] = [];
    let defaultCapture: '&' | '=' | undefined;
    p.expect('[');
    while (!p.is(']')) {
      const { text } = p.token;
      if (text === '=' || (text === '&' && (p.peek().text === ',' || p.peek().text === ']'))) {
        defaultCapture = text;
        p.take();
      } else {
        const captured = capture(p);
        if (captured) captures.push(captured);
      }
      if (!p.accept(',')) break;
    }
    p.expect(']');
    const nameSpan = p.spanFrom(start);
    const template = p.is('<') ? templateParameters(p) : undefined;
    const introduced = headConstraints(p, template ?? []);
    const before = functionQualifiers(p);
    const { params, variadic } = p.is('(') ? parameters(p) : { params: [], variadic: false };
    const after = functionQualifiers(p);
    const returns = after.returns ?? before.returns;
    const constraints = [...introduced, ...parameterConstraints(params), ...after.constraints];
    const specifiers = [...before.specifiers, ...after.specifiers];
    const body = block(p);
    const span = p.spanFrom(start);
    return {
      kind: 'lambda',
      span,
      ...(defaultCapture && { defaultCapture }),
      captures,
      fn: {
        kind: 'function',
        span,
        name: 'operator()',
        nameSpan,
        ...(template && { template }),
        ...(returns && { returns }),
        params,
        variadic,
        specifiers,
        ...(!specifiers.includes('mutable') && { qualifiers: ['const'] }),
        ...(constraints.length > 0 && { constraints }),
        body,
      },
    };
  });
}

/** GNU's `({ …; value; })`, as a lambda that is called at once. */
export function statementExpression(p: Cursor): Expr {
  const start = p.at;
  p.expect('(');
  const { body } = block(p);
  p.expect(')');
  if (hasJump(body)) p.fail('A statement expression that returns, or leaves a loop, is not followed.', start);
  const span = p.spanFrom(start);
  const last = body.at(-1);
  const returning: readonly Statement[] =
    last?.kind === 'expression' ? body.with(-1, { kind: 'return', span: last.span, value: last.value }) : body;
  const fn: FunctionDecl = {
    kind: 'function',
    span,
    name: 'operator()',
    nameSpan: span,
    params: [],
    variadic: false,
    specifiers: [],
    body: { kind: 'block', span, body: returning },
  };
  return { kind: 'call', span, callee: { kind: 'lambda', span, defaultCapture: '&', captures: [], fn }, args: [] };
}

function hasJump(body: readonly Statement[]): boolean {
  let found = false;
  walk(body, ({ kind }) => {
    found ||= ['return', 'break', 'continue', 'goto'].includes(kind);
    return kind !== 'lambda';
  });
  return found;
}
