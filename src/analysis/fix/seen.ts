import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import type { Access, BindingRecord, CallPath, Launch, Trace } from '../../machine/trace.ts';
import type { Value } from '../../machine/value.ts';
import { keyOf, push } from './source.ts';

interface Named {
  readonly name: string;
  readonly span: Span;
}

/** The first run of each launch, which is what an edit is checked on, by place in the source and by launch. */
export class Seen {
  private readonly bindings = new Map<string, BindingRecord[]>();
  private readonly bindingsByLaunch = new Map<Launch | undefined, BindingRecord[]>();
  private readonly accesses = new Map<string, Access[]>();
  private readonly launches = new Map<string, Launch[]>();
  private readonly spansByLine = new Map<string, Span[]>();

  constructor(trace: Trace) {
    const [paths, spans] = [new Set<CallPath>(), new Set<Span>()];
    for (const binding of trace.bindings) {
      push(this.bindings, `${binding.name} ${keyOf(binding.span)}`, binding);
      push(this.bindingsByLaunch, binding.path.launch, binding);
    }
    const accesses = trace.accesses.filter(({ instructions }) => !instructions.at(0)?.rerun);
    for (const access of accesses) push(this.accesses, `${access.span.line} ${access.span.file}`, access);
    for (const launch of trace.launches) push(this.launches, launch.kernel, launch);
    for (const list of [trace.bindings, accesses, trace.asyncAccesses, trace.moves, trace.routines]) {
      for (const { span, path } of list) {
        spans.add(span);
        paths.add(path);
      }
    }
    for (const { call } of paths) {
      if (call) paths.add(call.from);
      if (call) spans.add(call.span);
    }
    for (const { span } of [...trace.origins.values(), ...trace.launches]) spans.add(span);
    for (const span of spans) push(this.spansByLine, `${span.line} ${span.file}`, span);
  }

  bindingsOf({ name, span }: Named): readonly BindingRecord[] {
    return this.bindings.get(`${name} ${keyOf(span)}`) ?? [];
  }

  /** Empty if the run never came to the declaration. With a launch, only those in it and on the host. */
  valuesOf(declaration: Named, launch?: Launch): Value[] {
    return this.bindingsOf(declaration)
      .filter(({ path }) => !launch || !path.launch || path.launch === launch)
      .flatMap(({ samples }) => samples.map(({ value }) => value));
  }

  bindingsIn(launch: Launch | undefined): readonly BindingRecord[] {
    return this.bindingsByLaunch.get(launch) ?? [];
  }

  /** Those made by the node, or by an expression around it that starts on the same line. */
  accessesAt({ span }: Pick<Node, 'span'>): Access[] {
    return (this.accesses.get(`${span.line} ${span.file}`) ?? []).filter((access) => encloses(access.span, span));
  }

  launchesOf(kernel: string): readonly Launch[] {
    return this.launches.get(kernel) ?? [];
  }

  /** Whether the run left any trace inside the span. */
  hasRun(span: Span): boolean {
    for (let { line } = span; line <= span.endLine; line++)
      if (this.spansByLine.get(`${line} ${span.file}`)?.some((inner) => encloses(span, inner))) return true;
    return false;
  }
}
