import type { Geometry } from '../../../machine/block.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Dim3 } from '../../../machine/report.ts';
import type { Run } from '../../../machine/signals.ts';
import type { Type, ValueType } from '../../../machine/type.ts';
import type { Ref, Result, Value } from '../../../machine/value.ts';
import type { LibrarySyntax } from '../syntax/ast.ts';
import type { Match } from '../types/overload.ts';
import type { Namespace, Overloads } from '../types/scope.ts';
import type { Context } from './context.ts';
import type { Stream } from './stream.ts';

/** What a launch asks for besides its sizes. */
export interface LaunchAttributes {
  readonly isUncooperative?: boolean;
  /** The kernel's own `__cluster_dims__` come before this. */
  readonly launchCluster?: Dim3;
  readonly isCooperative?: boolean;
}

export type Requested = Geometry & LaunchAttributes;

/** What is built in, as the evaluator sees it. The built-in functions run code in their turn, so they are handed to it. */
export interface Library {
  readonly syntax: LibrarySyntax;
  /** `path` is the namespace that the name was qualified with, or empty. */
  name(cx: Context, path: string, name: string): Result | undefined;
  namespace(cx: Context, path: string, name: string): Namespace | undefined;
  /** For a fragment, which has left its `using` lines behind. */
  strayName(cx: Context, name: string): Result | undefined;
  strayNamespace(cx: Context, name: string, member: string): Namespace | undefined;
  /** What a built-in header declares, globally or in CuTe's namespace. */
  headerName(cx: Context, name: string): Result | undefined;
  /** What no header declares. */
  builtIn(name: string): Value | undefined;
  memberOfType(cx: Context, type: Type, name: string): Value;
  memberOfValue(cx: Context, object: Result, value: Value, name: string, args?: readonly Value[]): Result;
  storageField(m: Machine, object: Result, value: Value, name: string): Result | undefined;
  inheritedMember(cx: Context, base: ValueType, name: string): Result | undefined;
  construct(cx: Context, type: ValueType, args: readonly Value[]): Value;
  writeToStream(cx: Context, stream: Stream, value: Value): Result;
  readFromStream(cx: Context, stream: Stream, target: Ref): Result;
  /** Set if the stream is being captured into a graph: what takes the launch in its place. */
  captureOf(m: Machine, stream: Value | undefined): ((launch: () => Run<Value>) => Value) | undefined;
  /** Reports a launch that a GPU would refuse. */
  isRefused(cx: Context, kernel: Overloads, match: Match, geometry: Requested, staticBytes?: number): boolean;
}
