import { sharedEnds } from '../../wasm-bridge/shared-ends.ts';
import { isEdited } from '../state/welcome.ts';
import type { Workspace } from '../state/workspace.ts';
import { filesOf } from './folder.ts';

// A document is an identity with a history of versions, each of which holds a whole workspace. A tab writes only to
// versions that it began, so no tab can overwrite another's work. A workspace's view is stored apart from its content,
// so that looking around changes no version.

/** What a list shows of a version. */
export interface Version {
  readonly id: string;
  readonly document: string;
  /** The version that it was edited from. */
  readonly parent?: string;
  /** Of its last edit, in milliseconds since 1970. */
  readonly time: number;
  readonly name: string;
  readonly files: number;
  /** Of the main file. A blank text has none. */
  readonly lines: number;
  /** False for an example as it came. */
  readonly isEdited: boolean;
  /** Whether the user saved it under its name. It then stays until they delete it. */
  readonly isSaved?: boolean;
}

export interface Stored {
  readonly version: Version;
  readonly workspace: Workspace;
}

export type ViewState = Omit<Workspace, 'name' | 'text' | 'options'>;

export function describe(
  workspace: Workspace,
  head: Pick<Version, 'id' | 'document' | 'time'> & Partial<Version>,
): Stored {
  const { name, text } = workspace;
  const lines = text.trim() === '' ? 0 : text.trimEnd().split('\n').length;
  const facts = { name, files: filesOf(workspace).size, lines, isEdited: isEdited(workspace) };
  return { version: { ...head, ...facts }, workspace };
}

function executionInputs({ execution = {} }: Workspace): Workspace['execution'] {
  const { inputs, orders, seed, reference, output, tables } = execution;
  const given = Object.entries({ inputs, orders, seed, reference, output, tables }).filter(
    ([, own]) => own !== undefined,
  );
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function viewOf({ tabs, open, shown, map, access, execution, pins, selection, dock }: Workspace): ViewState {
  return { tabs, open, shown, map, access, execution, pins, selection, dock };
}

export function withView(content: Workspace, view: ViewState | undefined): Workspace {
  const inputs = executionInputs(content);
  return { ...content, ...view, ...(inputs && { execution: { ...(view ?? content).execution, ...inputs } }) };
}

/** Whether the two agree in name, files and inputs. */
export function isSameContent(a: Workspace, b: Workspace): boolean {
  const [own, other] = [a, b].map(({ options }) => options.files ?? {});
  const inputs = (each: Workspace): string =>
    JSON.stringify([{ ...each.options, files: undefined }, executionInputs(each)]);
  return (
    a.name === b.name &&
    a.text === b.text &&
    inputs(a) === inputs(b) &&
    Object.keys({ ...own, ...other }).every((file) => own[file] === other[file])
  );
}

/** The main file has the empty name, whatever the workspace is called. */
export function textsOf({ text, options }: Workspace): Map<string, string> {
  return new Map([['', text], ...Object.entries(options.files ?? {})]);
}

/** More than anyone would care to type again. */
const muchText = 80;

/** Whether a change takes away a file, much text, or most of a short text. */
export function isDestructive(before: Workspace, after: Workspace): boolean {
  const now = textsOf(after);
  return [...textsOf(before)].some(([file, old]) => {
    const text = now.get(file);
    if (text === undefined || text === old) return text === undefined;
    const { head, tail } = sharedEnds(old, text);
    return old.length - head - tail > Math.min(muchText, Math.max(2, old.length / 2));
  });
}

/** Each document's versions, newest first, and the documents likewise. A text that was only emptied does not lead. */
export function byDocument(versions: readonly Version[]): Version[][] {
  const histories = new Map<string, Version[]>();
  for (const version of versions.toSorted((a, b) => b.time - a.time))
    if (version.lines > 0 || version.files > 1 || version.isSaved)
      histories.set(version.document, [...(histories.get(version.document) ?? []), version]);
  return [...histories.values()];
}

const mostVersions = 50;
const mostExamples = 30;

/** Old steps on the way to a later version, and old examples that nobody changed. */
export function expendable(versions: readonly Version[]): Version[] {
  const parents = new Set(versions.map(({ parent }) => parent));
  const histories = byDocument(versions);
  const examples = histories.filter((history) => history.every(({ isEdited, isSaved }) => !isEdited && !isSaved));
  const steps = histories.flatMap((history) => history.slice(mostVersions));
  return [...examples.slice(mostExamples).flat(), ...steps.filter(({ id, isSaved }) => parents.has(id) && !isSaved)];
}
