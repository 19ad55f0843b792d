import type { SyntaxNode } from '../../../wasm-bridge/syntax-node.ts';
import type { Expr, Field } from './ast.ts';
import { type Reader, Unreadable, field, has, required } from './reader.ts';

const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

function unescaped(text: string): string {
  return text.replace(
    /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00[01][\da-fA-F]{5})|([^]))/g,
    (all, octal?: string, hex?: string, letter?: string) => {
      if (letter !== undefined) return ESCAPES[letter] ?? all;
      return String.fromCodePoint(Math.min(0x10ffff, octal ? parseInt(octal, 8) : parseInt(hex?.slice(1) ?? '', 16)));
    },
  );
}

export function readNumber(r: Reader, node: SyntaxNode): Expr {
  const [span, text] = [r.span(node), r.text(node).replaceAll('_', '')];
  if (/^[%!]/.test(text)) return { kind: 'unsupported', span, what: "a notebook's command" };
  if (/j$/i.test(text)) return { kind: 'unsupported', span, what: 'a complex number' };
  if (/l$/i.test(text) || text.length > 1000) throw new Unreadable(node);
  return { kind: 'constant', span, value: node.type === 'float' ? Number(text) : BigInt(text) };
}

type ReadExpression = (r: Reader, node: SyntaxNode) => Expr;

function readField(r: Reader, node: SyntaxNode, read: ReadExpression): (string | Field)[] {
  const [conversion, format] = [field(node, 'type_conversion'), field(node, 'format_specifier')];
  const spec: (string | Field)[] = [];
  if (format) {
    let done = format.start + 1;
    for (const inner of format.children.filter(({ named }) => named)) {
      spec.push(r.text({ start: done, end: inner.start }), ...readField(r, inner, read));
      done = inner.end;
    }
    spec.push(r.text({ start: done, end: format.end }));
  }
  const echoes = has(node, '=');
  const own = {
    value: read(r, required(node, 'expression')),
    conversion: conversion ? r.text(conversion).slice(1) : echoes && !format ? 'r' : undefined,
    spec,
  };
  return echoes ? [r.text({ start: node.start + 1, end: (conversion ?? format)?.start ?? node.end - 1 }), own] : [own];
}

export function readString(r: Reader, node: SyntaxNode, read: ReadExpression): Expr {
  const pieces = (node.type === 'string' ? [node] : node.children).flatMap(({ children }) => {
    const prefix = r.text(children[0]);
    return children.slice(1, -1).flatMap((child) => {
      if (child.type === 'interpolation') return readField(r, child, read);
      const text = /f/i.test(prefix) ? r.text(child).replace(/([{}])\1/g, '$1') : r.text(child);
      return [/r/i.test(prefix) ? text : unescaped(text)];
    });
  });
  const span = r.span(node);
  if (/^r?b/i.test(r.text(node))) return { kind: 'unsupported', span, what: 'a `bytes` value' };
  return pieces.every((piece) => typeof piece === 'string')
    ? { kind: 'constant', span, value: pieces.join('') }
    : { kind: 'formatted', span, parts: pieces };
}
