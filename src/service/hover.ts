import type { Binding } from '../machine/report.ts';

// The Markdown of a hover.

/** Fenced by more backticks than it contains, so that the user's text is never read as Markdown. */
export function code(text: string, language = 'plaintext'): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function prose(text: string): string {
  return text.replace(/`[^`]*`|[\\*_<>[\]#|~]/g, (match) => (match.length > 1 ? match : `\\${match}`));
}

export function valueHelp(binding: Binding, thread: number): string[] {
  const { name, kind, text, layout, launch, line } = binding;
  if (kind === 'unknown') return [code(`${name} is unknown: ${text}`)];
  const where = `${kind.replace('_', ' ')}, line ${line}${launch === null ? '' : `, in thread ${thread}`}`;
  return [code(`${name} = ${text}${layout?.includes('\n') ? `\n${layout.trimEnd()}` : ''}`), prose(where)];
}
