// PTX lets most qualifiers stand in any order, so instructions are compared as sets. Only the types keep their order.

const OPCODE = /\b(?:mma|wgmma|tcgen05|ldmatrix|stmatrix|movmatrix|cp|shfl|dp[24]a|fma|ld|st)(?:\.[\w:]+)+/;
const TYPE = /^(?:b?f\d+|tf32|[sub]\d+|u?e\dm\d)$/;

/** These change nothing about which thread holds what, or are implied. */
const IDLE = /^(?:sync|aligned|mma_async|shared(?:::c\w+)?|L2::\w+|tile|\dd|cta_group::1)$/;

export interface Opcode {
  readonly name: string;
  readonly qualifiers: readonly string[];
  readonly types: readonly string[];
}

function normal(name: string, qualifier: string): string {
  if (qualifier.startsWith('sp::')) return 'sp';
  if (name !== 'tcgen05') return qualifier;
  return { 'scale_vec::4X': 'block16', 'scale_vec::2X': 'block32' }[qualifier] ?? qualifier;
}

/** The first instruction of the catalogue's kinds in a text, which may be a whole `asm` statement. */
export function opcodeIn(text: string): Opcode | undefined {
  const [name, ...parts] = OPCODE.exec(text.replace(/"\s*"/g, ''))?.[0].split('.') ?? [];
  if (name === undefined) return undefined;
  const qualifiers = parts.filter((part) => !TYPE.test(part) && !IDLE.test(part)).map((part) => normal(name, part));
  // kind::mxf8f6f4 has one block length, which may be left out.
  const isImplied = (part: string): boolean =>
    qualifiers.includes('kind::mxf8f6f4') && /^(?:scale_vec::1X|block32)$/.test(part);
  const group = name === 'tcgen05' && parts.includes('cta_group::1') ? ['cta_group::1'] : [];
  return {
    name,
    qualifiers: [...qualifiers.filter((part) => !isImplied(part)), ...group],
    types: parts.filter((part) => TYPE.test(part)),
  };
}

/** `partial` if the instruction has all that was asked for, and more. */
export function matchOpcode(asked: Opcode, ptx: string): 'exact' | 'partial' | undefined {
  const own = ptx.startsWith(asked.name) ? opcodeIn(ptx) : undefined;
  if (own?.name !== asked.name || !asked.qualifiers.every((part) => own.qualifiers.includes(part))) return undefined;
  if (!`.${own.types.join('.')}.`.includes(asked.types.length > 0 ? `.${asked.types.join('.')}.` : ''))
    return undefined;
  return own.qualifiers.length === asked.qualifiers.length && own.types.length === asked.types.length
    ? 'exact'
    : 'partial';
}
