/** In order of preference: a kernel in CUDA, the DSL or PTX; an alias of a library's kernel; a type or a function; any declared name. */
const declarations = [
  /\b__global__\b(?:[^;]{0,400}?(?:\bvoid|\)))?\s+(?!__)(\w+)\s*\(/,
  /@(?:cute\.)?kernel\s+def\s+(\w+)/,
  /\.entry\s+(\w+)/,
  /\busing\s+(\w+)\s*=[\s\w:]*\b(?:device|kernel)::\w+\s*</,
  /^(?:struct|class|def)\s+(\w+)/m,
  /\b([A-Za-z_]\w*)\s*(?:=(?!=)|:\s)/,
];

/** The name of a pasted text, which has no file to take one from. */
export function nameOf(text: string): string {
  const code = text.replace(/\/\/.*|\/\*[^]*?\*\/|^[ \t]*#.*/gm, ' ');
  const name = declarations.map((pattern) => pattern.exec(code)?.[1]).find(Boolean);
  return (name ?? (code.trim() || text.trim()).split('\n', 1)[0]).trim().slice(0, 48) || 'Untitled';
}
