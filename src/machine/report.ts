import type { Span } from './span.ts';
import type { Observer } from './observer.ts';

// The plain-data summary of a run. It crosses the worker boundary, and `inspect --json` prints a part of it.

export type Language = 'cpp' | 'python' | 'notation';

/** How plain notation reads a bare integer: run-time in `cpp`, static in `dsl`. */
export type Dialect = 'cpp' | 'dsl';

export type Dim3 = readonly [number, number, number];

/** What a user can set besides the text. Whatever is left out is detected or assumed. */
export interface RunOptions {
  readonly file?: string;
  /** The other files of the program, by their paths, for includes and imports. */
  readonly files?: Readonly<Record<string, string>>;
  readonly language?: Language;
  readonly dialect?: Dialect;
  /** `sm_80`, `sm_90`, … */
  readonly arch?: string;
  /** An `Entry.id`, or the name of a function or a type, perhaps with template arguments. */
  readonly entry?: string;
  /** With no `entry`, every kernel is run. If this names one of `Report.kernels`, the others are only listed. */
  readonly kernel?: string;
  /**
   * For an answer at once: each is the `nth` launch of its kernel. Other kernels' launches are only listed, and none is
   * looked for after these. If that leaves anything out, the report `isPartial`.
   */
  readonly inView?: readonly { readonly kernel: string; readonly nth: number }[];
  /** Runs only what `execute` would: the first function that a run can start from, once. */
  readonly firstEntryOnly?: boolean;
  /** Values for `Report.inputs`, by name, as C++ or as plain notation. */
  readonly lets?: Readonly<Record<string, string>>;
  /** More of them, for runs that start at or lead to the kernel of that name. `lets` comes first. */
  readonly kernelLets?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** The arguments of `main`, after the program's name. */
  readonly args?: readonly string[];
  /** `NAME` or `NAME=VALUE`, as after `-D`. */
  readonly defines?: readonly string[];
  readonly block?: Dim3;
  /** For `execute`: a repeated launch is left out only if it would change nothing. */
  readonly everyLaunch?: boolean;
  /** Keeps even large buffers as they were before each launch, so that it can start again. */
  readonly everySnapshot?: boolean;
  /** For `execute`. It is no plain data, so it is set on the worker's side. */
  readonly observer?: Observer;
}

export type ValueKind =
  | 'layout'
  | 'tensor'
  | 'swizzle'
  | 'tuple'
  | 'integer'
  | 'float'
  | 'pointer'
  | 'mma_atom'
  | 'tiled_mma'
  | 'thr_mma'
  | 'copy_atom'
  | 'tiled_copy'
  | 'thr_copy'
  | 'type'
  | 'other'
  | 'unknown';

export type Space = 'global' | 'shared' | 'register' | 'host' | 'tmem';

/** A value as one thread sees it. */
export interface ValueSummary {
  readonly kind: ValueKind;
  /** One line for people. For an unknown value, the reason. */
  readonly text: string;
  /** What `cute::print` gives: of the layout for a tensor, else of the value. Several lines for atoms. */
  readonly layout?: string;
  readonly space?: Space;
  /** The name of the buffer that a tensor or pointer points into, and how many elements from its start. */
  readonly base?: string;
  readonly offset?: number;
  readonly drawable: boolean;
}

export interface Caller {
  readonly name: string;
  readonly file: string;
  /** Where `name` was called. */
  readonly line: number;
}

/** One declaration on one call path. The summary is that of its first value. */
export interface Binding extends ValueSummary {
  /** Its index in `Report.bindings`. */
  readonly id: number;
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The line on which the declaration ends. */
  readonly endLine: number;
  /** `print` is the argument of a `print_latex`, `print_svg` or `print_layout`; `expression` an unnamed notation line. */
  readonly role: 'variable' | 'parameter' | 'alias' | 'print' | 'expression';
  /** An index into `Report.launches`; null on the host. */
  readonly launch: number | null;
  /** Outermost first. */
  readonly callers: readonly Caller[];
  /** The enclosing function or struct; empty at the top level. */
  readonly scope: string;
  /** In a loop, a label such as `k = 2` for each value that was kept. Otherwise empty. */
  readonly rounds: readonly string[];
}

export interface Diagnostic extends Span {
  readonly severity: 'error' | 'warning' | 'info';
  readonly message: string;
  readonly code?: 'bank-conflict' | 'missing-barrier';
}

/** Something that the paste lacks. Set it through `RunOptions.lets`. */
export interface Input {
  readonly name: string;
  /** Such as `template parameter` or `block size`. */
  readonly role: string;
  /** The text in force. Empty if nothing sensible could be assumed, which leaves the value unknown. */
  readonly value: string;
  readonly assumed: boolean;
  readonly file?: string;
  readonly line: number;
}

export interface LaunchSummary {
  readonly kernel: string;
  /** Such as `sgemm<128, 8>`, where `kernel` is a template. */
  readonly instance?: string;
  readonly file: string;
  readonly line: number;
  /** Null where the size is not known. */
  readonly grid: Dim3 | null;
  readonly blockDim: Dim3;
  /** The block that was run. */
  readonly block: Dim3;
}

/** A kernel that the file defines or instantiates. */
export interface Kernel {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  /** Indices into `Report.launches`. */
  readonly launches: readonly number[];
  /** Why it was not run, or why some of its instances were not, and how to supply what is missing. */
  readonly reason?: string;
}

/** Why a text is not analysed at all, as for HIP or Triton. */
export interface Declined {
  readonly file: string;
  readonly line: number;
  readonly reason: string;
}

/** Something that the counts do not cover. docs/banks.md explains the kinds. */
export interface CoverageGap {
  readonly kind: 'kernel' | 'unreached' | 'unknown' | 'data' | 'rounds' | 'assumed';
  readonly file: string;
  readonly line: number;
  readonly reason: string;
  /** An index into `Report.launches`; absent for a gap of the whole text. */
  readonly launch?: number;
}

export interface Coverage {
  /** `clean` says that no block and no round of any kernel has a bank conflict. */
  readonly verdict: 'clean' | 'conflicts' | 'incomplete';
  readonly kernels: readonly Kernel[];
  readonly gaps: readonly CoverageGap[];
  /** Set while only the shown block of each launch has been looked at. The verdict is then not `clean`. */
  readonly isPending: boolean;
  /** Set if `RunOptions.inView` has left something out. It is then pending for good, and a run without that must follow. */
  readonly isPartial?: true;
}

/** A function or a type that a run can start from. */
export interface Entry {
  readonly id: string;
  readonly name: string;
  readonly file?: string;
  readonly line: number;
  readonly kind: 'main' | 'launcher' | 'kernel' | 'function' | 'type';
  readonly isTemplate?: boolean;
}

export interface WarpRole {
  readonly role: string;
  readonly first: number;
  readonly last: number;
}

export interface SharedPart {
  /** The path to a field of the shared storage, such as `tensors.mainloop.smem_A`. */
  readonly name: string;
  readonly bytes: number;
}

/** What CUTLASS has picked for a collective or a kernel that the program names or launches. */
export interface Collective {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  /** `binding` is an index into `Report.bindings`. */
  readonly parts: readonly { readonly label: string; readonly binding: number }[];
  /** Empty for a collective, which has no threads of its own. */
  readonly roles: readonly WarpRole[];
  /** `sizeof(SharedStorage)`, and its fields of 1 KiB or more. Absent if that is not known. */
  readonly shared?: { readonly bytes: number; readonly parts: readonly SharedPart[] };
}

export interface Report {
  readonly version: 1;
  readonly language: Language;
  /** Set for plain notation. */
  readonly dialect?: Dialect;
  readonly arch: string;
  /** The thread that the bindings are summarised for. */
  readonly thread: number;
  readonly bindings: readonly Binding[];
  readonly collectives?: readonly Collective[];
  readonly diagnostics: readonly Diagnostic[];
  readonly output: string;
  readonly inputs: readonly Input[];
  readonly launches: readonly LaunchSummary[];
  readonly entries: readonly Entry[];
  /** The id of the entry that ran; absent if only top-level statements did. */
  readonly entry?: string;
  /** Whether that entry reads `RunOptions.args`. */
  readonly takesArgs: boolean;
  /** Set when the text has kernels but the run ended before any launch. */
  readonly stopped?: { readonly file?: string; readonly line: number; readonly reason: string };
}

/** A library name, for completion and hover help. */
export interface HelpEntry {
  readonly name: string;
  readonly kind: 'function' | 'method' | 'type' | 'atom' | 'constant';
  readonly signature: string;
  readonly text: string;
}
