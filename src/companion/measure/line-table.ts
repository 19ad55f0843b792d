import { opOf } from './profile.ts';

/** A machine instruction's place in the source, and its kind if it is an access. */
export interface Located {
  readonly path: string;
  readonly line: number;
  readonly op: string | undefined;
}

/**
 * Has each `.loc` name the innermost line of the user's own that it is inlined through. As it stands it names a line
 * of CuTe, which all calls of one atom share, and the assembler then mixes up the callers of neighbouring instructions.
 */
export function withOwnLines(ptx: string, isOwn: (path: string) => boolean): string {
  const own = new Set(
    [...ptx.matchAll(/^\s*\.file\s+(\d+)\s+"([^"]*)"/gm)].flatMap(([, file, path]) => (isOwn(path) ? file : [])),
  );
  const resolved = new Map<string, string>();
  return ptx.replace(
    /^([ \t]*\.loc\s+)((\d+) \d+ \d+)(?:.*inlined_at (\d+ \d+ \d+))?.*$/gm,
    (_all, head: string, place: string, file: string, caller?: string) => {
      const found = own.has(file) || caller === undefined ? place : (resolved.get(caller) ?? caller);
      resolved.set(place, found);
      return head + found;
    },
  );
}

/** Reads `nvdisasm --print-line-info`, by kernel and by offset. */
export function readLineTable(listing: string): Map<string, Map<number, Located>> {
  const kernels = new Map<string, Map<number, Located>>();
  let offsets = new Map<number, Located>();
  let place = { path: '', line: 0 };
  for (const text of listing.split('\n')) {
    const kernel = /^\s*\.section\s+\.text\.([^,]+),/.exec(text)?.[1];
    const [, path, line] = /^\s*\/\/## File "([^"]*)", line (\d+)/.exec(text) ?? [];
    const [, offset, instruction] = /^\s*\/\*([\da-f]+)\*\/(.*)/.exec(text) ?? [];
    if (kernel !== undefined) kernels.set(kernel, (offsets = new Map()));
    else if (path !== undefined) place = { path, line: Number(line) };
    else if (offset !== undefined) offsets.set(parseInt(offset, 16), { ...place, op: opOf(instruction) });
  }
  return kernels;
}
