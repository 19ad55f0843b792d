import { sharedUseText, warpsText } from '../analysis/configuration/collective.ts';
import type { Collective, Report } from '../machine/report.ts';

/** What the app shows on a collective's card. */
export function collectiveLines(
  { bindings, arch }: Report,
  { name, line, parts, roles, shared }: Collective,
): string[] {
  const rows = [
    ...parts.map(({ label, binding }) => [label, bindings[binding].text]),
    ...roles.map((role) => [warpsText(role), role.role]),
    ...(shared ? [['Shared memory', sharedUseText(shared, arch)]] : []),
    ...(shared?.parts ?? []).map(({ name, bytes }) => ['', `${String(bytes).padStart(6)}  ${name}`]),
  ];
  const width = Math.max(...rows.map(([label]) => label.length));
  return [`${name}, line ${line}`, ...rows.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`)];
}
