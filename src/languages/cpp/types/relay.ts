import { lineIn } from '../../../machine/span.ts';
import { type TypeContext, isLibraryFile } from './context.ts';

/**
 * Works out a part of a template's instance, and tells of its first error at the program's line that asked for it. The further
 * errors in a library's headers follow from that one, and are left out.
 */
export function relayingErrors<T>(cx: TypeContext, instance: { readonly label: string }, body: () => T): T {
  const { m } = cx;
  const [{ span }, { diagnostics }] = [m, m.trace];
  const before = diagnostics.length;
  const result = body();
  if (diagnostics.length === before || isLibraryFile(cx, span.file)) return result;
  const failure = diagnostics.slice(before).find(({ severity }) => severity === 'error');
  if (!failure || (failure.line === span.line && failure.file === span.file)) return result;
  const kept = diagnostics.splice(before).filter((each) => each === failure || !isLibraryFile(cx, each.file));
  diagnostics.push(...kept);
  m.report('error', `in \`${instance.label}\`, at ${lineIn(failure, span)}: ${failure.message}`, span);
  return result;
}
