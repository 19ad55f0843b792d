import type { Capture, Lambda } from './ast.ts';
import { block } from './block.ts';
import type { Cursor } from './cursor.ts';
import { assignment, braces, callArguments } from './expression.ts';
import { functionQualifiers, parameters } from './function.ts';
import { newScope, variable } from './scope.ts';
import { templateParameters } from './template-parameters.ts';

/** Nothing for `this` and `*this`: a lambda in a method sees the members anyway. */
function capture(p: Cursor): Capture | undefined {
  if (p.is('*') && p.peek().text === 'this') p.take();
  if (p.accept('this')) return undefined;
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
    const before = functionQualifiers(p);
    const { params, variadic } = p.is('(') ? parameters(p) : { params: [], variadic: false };
    const after = functionQualifiers(p);
    const returns = after.returns ?? before.returns;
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
        specifiers: [...before.specifiers, ...after.specifiers],
        body,
      },
    };
  });
}
