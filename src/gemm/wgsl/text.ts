/** Lines of WGSL, without indentation. What is false or undefined is left out. */
export type Lines = string | false | undefined | readonly Lines[];

export function range(length: number): number[] {
  return Array.from({ length }, (_value, i) => i);
}

/** `terms` added up, without the zeros. */
export function plus(...terms: readonly (string | number)[]): string {
  const kept = terms.filter((term) => term !== 0 && term !== '0u');
  return kept.map((term) => (typeof term === 'number' ? `${term}u` : term)).join(' + ') || '0u';
}

export function times(name: string, factor: number): string {
  return factor === 0 ? '0u' : factor === 1 ? name : `${name} * ${factor}u`;
}

export function block(head: string, ...body: readonly Lines[]): Lines {
  return [`${head} {`, body, '}'];
}

export function loop(counter: string, end: number | string, ...body: readonly Lines[]): Lines {
  return block(
    `for (var ${counter} = 0u; ${counter} < ${typeof end === 'number' ? `${end}u` : end}; ${counter}++)`,
    body,
  );
}

/** `body`, under those of the conditions that are not false. */
export function guarded(conditions: readonly (string | false)[], ...body: readonly Lines[]): Lines {
  const needed = conditions.filter(Boolean);
  return needed.length > 0 ? block(`if (${needed.join(' && ')})`, body) : body;
}

function flat(lines: Lines): string[] {
  return typeof lines === 'string' ? [lines] : lines ? lines.flatMap(flat) : [];
}

/** Indents by the braces that end and start lines. */
export function render(lines: Lines): string {
  let depth = 0;
  const indented = flat(lines).map((line) => {
    if (line.startsWith('}')) depth--;
    const text = line && '  '.repeat(depth) + line;
    if (line.endsWith('{')) depth++;
    return text;
  });
  return `${indented.join('\n').replace(/\n{3,}/g, '\n\n')}\n`;
}
