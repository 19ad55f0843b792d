import type { Span } from '../../../machine/span.ts';
import type { LibrarySyntax, ParseOptions } from './ast.ts';
import type { Preprocessing } from './directives.ts';
import { Header, type HeaderDeclaration, HeaderIndex } from './header.ts';
import { predefined } from './predefined.ts';

// The user's own CUTLASS. Its headers are outlined like the built-in ones, and a declaration is parsed when a run names it.

/** Beside those of `library/include`, the headers of CUTLASS whose use is covered by what is built in. */
const COVERED =
  /^cutlass\/(half|bfloat16|float8|float_subbyte|tfloat32|uint128|numeric_size|integer_subbyte|aligned_buffer|core_io|version|trace|cluster_launch|relatively_equal|layout\/layout|platform\/platform|detail\/helper_macros|arch\/(config|mma_sm90)|pipeline\/sm\d+_pipeline|util\/(print_error|host_reorder|reference\/host\/tensor_compare|GPU_Clock|helper_cuda|tensor_view_io|cublas_wrappers))\.h(pp)?$/;

/** All of CuTe, but for the descriptors that a kernel fills in by hand. */
const COVERED_CUTE = /^cute\/(?!arch\/mma_sm\d+_desc)/;

/** CuTe's instructions and atoms are the catalogue's. These are most of its text. */
const CATALOGUED = /^cute\/(atom\/|arch\/(mma_sm\d+(_\w*mma\w*|_sparse)?|copy_sm100)\.hpp|util\/print_)/;

const folderOf = (file: string): string => file.replace(/[^\\/]*$/, '');

/** By file. A header is split and outlined once, however often the program is edited. */
const headers = new Map<string, Header>();

export class Dependency {
  readonly index = new HeaderIndex();
  readonly sources = new Map<string, string>();
  /** The includes that what is built in has served so far. They are read once one comes that it does not serve. */
  private readonly postponed: [path: string, span: Span][] = [];

  constructor(
    private readonly state: Preprocessing,
    private readonly options: ParseOptions,
  ) {}

  /** Returns false if the include is none of CUTLASS's. */
  include(path: string, span: Span): boolean {
    const isInner = this.sources.has(span.file);
    if (!/^(cute|cutlass)\//.test(path) && !isInner) return false;
    const isCovered = COVERED_CUTE.test(path) || COVERED.test(path) || this.options.library.macrosOf?.(path);
    if (isCovered && this.sources.size === 0) this.postponed.push([path, span]);
    else if (!this.read(path, span) && !isInner && !isCovered) {
      const message = `"${path}" is not built in, so what it declares is unknown. Give CUTLASS's folder with --cutlass or $CUTLASS_PATH, or drop it on the app.`;
      this.state.problems.push({ severity: 'info', span, message });
    }
    return true;
  }

  private read(path: string, { file: from }: Span): boolean {
    const { state } = this;
    if (CATALOGUED.test(path) || /^(thrust|cuda|cub)\//.test(path) || state.readOnce.has(path)) return true;
    // A bare name is the system's, unless the file lies beside the one that includes it.
    const found = this.options.include?.(path, from);
    if (!found) return false;
    if (!path.includes('/') && folderOf(found.file) !== folderOf(from)) return true;
    if (/^(cute|cutlass)\//.test(path)) state.readOnce.add(path);
    const { file, text } = found;
    if (this.sources.has(file)) return true;
    this.sources.set(file, text);
    for (const earlier of this.postponed.splice(0)) this.read(...earlier);
    let header = headers.get(file);
    if (header?.text !== text) headers.set(file, (header = new Header(file, text, path)));
    // What CUTLASS's headers say of the compiler, by #error and otherwise, is not the user's matter.
    const problems = state.problems.length;
    for (const declaration of header.read(state, predefined)) this.index.add(declaration);
    state.problems.length = problems;
    return true;
  }
}

/** Tells the parser of the names of a dependency too, as far as `isSeen` says that they are in view. */
export function syntaxWith(
  library: LibrarySyntax,
  index: HeaderIndex,
  isSeen: (declaration: HeaderDeclaration) => boolean,
): LibrarySyntax {
  const declared = (name: string): HeaderDeclaration[] => index.declarations.get(name)?.filter(isSeen) ?? [];
  return {
    ...library,
    isType: (name) => library.isType(name) || declared(name)[0]?.kind === 'type',
    isTemplate: (name) => library.isTemplate(name) || declared(name).some(({ template }) => template),
  };
}
