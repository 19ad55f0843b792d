import type { Trace } from '../../machine/trace.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { Cause } from '../../tensor/cause.ts';
import type { FunctionDecl, TranslationUnit } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';

/** A macro that is not known may stand for `__device__`, so its absence alone does not tell. */
const isHostCode = (fn: FunctionDecl): boolean =>
  !fn.specifiers.some((word) => word === '__device__' || word === '__global__') &&
  [...mentionedNames(fn)].some((name) => /^cuda(Malloc|Free|Mem(cpy|set))/.test(name));

/** The functions of the program that each kernel may run, going by names alone. */
export class DeviceCode {
  private all: FunctionDecl[] | undefined;
  private readonly reached = new Map<string, readonly FunctionDecl[]>();

  constructor(private readonly unit: TranslationUnit) {}

  get functions(): readonly FunctionDecl[] {
    if (this.all) return this.all;
    const all: FunctionDecl[] = [];
    walk(this.unit.body, (node) => void (node.kind === 'function' && all.push(node)));
    return (this.all = all);
  }

  isIn(kernel: string, place: Span): boolean {
    const reached = this.reached.get(kernel) ?? this.functionsFrom(kernel);
    this.reached.set(kernel, reached);
    return reached.some(({ span }) => encloses(span, place));
  }

  private functionsFrom(kernel: string): FunctionDecl[] {
    const all = this.functions.filter((fn) => !isHostCode(fn));
    const reached = new Set(all.filter(({ name }) => name === kernel || name.startsWith('operator')));
    for (const fn of reached) {
      const names = new Set(mentionedNames(fn));
      walk(fn, (node) => void (node.kind === 'member' && names.add(node.name)));
      for (const other of all) if (names.has(other.name)) reached.add(other);
    }
    return [...reached];
  }
}

/** Device code behind an `#if` may have been left out only because a header was not found, so it is a gap. So is a statement that needs its macro. */
export function noteLeftOut({ doubtfulBranches, problems }: TranslationUnit, code: DeviceCode, trace: Trace): void {
  const [unread, first] = [problems.find(({ hidesCode }) => hidesCode), trace.launches.at(0)];
  if (unread && first) {
    const {
      span: { file, line },
      message: reason,
    } = unread;
    first.assumptions = [...(first.assumptions ?? []), { file, line, reason }];
  }
  for (const { span, macro, header } of doubtfulBranches) {
    const { path } =
      trace.launches.find(({ kernel, inspected }) => inspected && code.isIn(kernel, span))?.inspected ?? {};
    const reason = `code is left out here because \`${macro}\` is not defined, but "${header}" was not found and may define it. Give its folder with -I`;
    if (path) trace.unfollowed.push({ span, path, cause: new Cause('unfollowed', reason) });
  }
}
