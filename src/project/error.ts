/** A file of the project cannot be used. The message names the file and the cause. */
export class ProjectError extends Error {
  constructor(
    readonly reason: string,
    /** Set if the fault is at one place in the file. */
    readonly place?: { readonly file: string; readonly line: number; readonly column: number },
    /** The path whose absence is the fault. */
    readonly missing?: string,
  ) {
    super(place ? `${place.file}:${place.line}:${place.column}: error: ${reason}` : reason);
  }
}
