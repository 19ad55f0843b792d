import { type Span, lineIn } from '../../../machine/span.ts';
import { ENTRY } from '../../../machine/trace.ts';
import { type TypeContext, isLibraryFile } from './context.ts';

/** The program's own line that the run is at, or else the last one that leads to where it is. */
export function ownSpan(cx: TypeContext): Span | undefined {
  const { path, span } = cx.m;
  return [...path.chain().map((call) => call.span), span].findLast(
    (each) => each !== ENTRY && !isLibraryFile(cx, each.file),
  );
}

/**
 * Works out a part of a template's instance, and tells of its first error at the program's line that asked for it. The further
 * errors in a library's headers follow from that one, and are left out.
 */
export function relayingErrors<T>(cx: TypeContext, instance: { readonly label: string }, body: () => T): T {
  const { m, isRelaying } = cx;
  const [asked, { diagnostics }] = [m.span, m.trace];
  const before = diagnostics.length;
  cx.isRelaying = true;
  try {
    return body();
  } finally {
    cx.isRelaying = isRelaying;
    const errors = diagnostics.slice(before).filter(({ severity }) => severity === 'error');
    const [failure] = errors;
    const span = failure && (!isLibraryFile(cx, asked.file) ? asked : isRelaying ? undefined : ownSpan(cx));
    if (span && !errors.some(({ file, line }) => line === span.line && file === span.file)) {
      const kept = diagnostics.splice(before).filter((each) => each === failure || !isLibraryFile(cx, each.file));
      diagnostics.push(...kept);
      const message = `in \`${instance.label}\`, at ${lineIn(failure, span)}: ${failure.message}`;
      m.diagnostics.report('error', message, span, isLibraryFile(cx, failure.file) ? undefined : m.path);
    }
  }
}
