import { copyToken, words, type Token } from './token.ts';

const bare = words(`
  volatile __volatile__ __restrict__ __restrict __forceinline__ __forceinline __noinline__ __grid_constant__
  __extension__ register thread_local __nv_pure__ CUDART_CB CUDARTAPI CUDA_CB CUDAAPI`);

const bracketed = words('__attribute__ __attribute __declspec __maxnreg__ _Pragma __pragma');

export function packedTokens(place: Token, bytes: number): Token[] {
  return [
    copyToken(place, { kind: 'keyword', text: '__packed__', startsLine: false }),
    copyToken(place, { kind: 'number', text: String(bytes), startsLine: false }),
  ];
}

/** One past the bracket that closes the one at `opening`, or -1. No decoration holds a `;`. */
function groupEnd(tokens: readonly Token[], opening: number): number {
  const longest = 200;
  let depth = 0;
  for (let at = opening; at < Math.min(tokens.length, opening + longest) && tokens[at].text !== ';'; at++) {
    const { text } = tokens[at];
    if (text === '(' || text === '[') depth++;
    if ((text === ')' || text === ']') && --depth === 0) return at + 1;
  }
  return -1;
}

function decorationEnd(tokens: readonly Token[], at: number): number {
  const { kind, text } = tokens[at];
  if (text === '[') return tokens[at + 1].text === '[' && tokens[at + 3]?.text !== '[' ? groupEnd(tokens, at) : -1;
  if (text === 'explicit' && tokens[at + 1].text === '(') return groupEnd(tokens, at + 1);
  if (kind !== 'identifier') return -1;
  if (tokens[at + 1].text === '(' && bracketed.has(text)) return groupEnd(tokens, at + 1);
  return bare.has(text) ? at + 1 : -1;
}

/**
 * Drops the words and attributes that mean nothing to the interpreter. The attribute `aligned(n)` becomes `alignas(n)`,
 * `packed` becomes `__packed__ 1`, and `no_unique_address` a specifier.
 */
export function withoutDecorations(tokens: readonly Token[]): Token[] {
  const output: Token[] = [];
  let [startsLine, followsVolatile] = [false, false];

  function keep(token: Token): void {
    output.push(
      startsLine || followsVolatile
        ? copyToken(token, { startsLine: startsLine || token.startsLine, followsVolatile })
        : token,
    );
    startsLine = followsVolatile = false;
  }

  for (let at = 0; at < tokens.length;) {
    const end = decorationEnd(tokens, at);
    if (end < 0) {
      keep(tokens[at++]);
      continue;
    }
    startsLine ||= tokens[at].startsLine;
    followsVolatile ||= /^(__)?volatile/.test(tokens[at].text);
    for (; at < end; at++) {
      if (/^(__packed__|packed)$/.test(tokens[at].text)) packedTokens(tokens[at], 1).forEach(keep);
      if (/^(__)?no_unique_address/.test(tokens[at].text))
        keep(copyToken(tokens[at], { kind: 'keyword', text: '__no_unique_address__' }));
      if (!/^(aligned|__aligned__|align)$/.test(tokens[at].text) || tokens[at + 1].text !== '(') continue;
      keep(copyToken(tokens[at], { kind: 'keyword', text: 'alignas' }));
      tokens.slice(at + 1, groupEnd(tokens, at + 1)).forEach(keep);
    }
  }
  return output;
}
