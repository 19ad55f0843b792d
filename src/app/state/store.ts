import { create } from 'zustand';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import type { KernelMap } from '../../analysis/map/map.ts';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Binding, Diagnostic, HelpEntry } from '../../machine/report.ts';
import type { SourceFile } from '../../machine/include.ts';
import type { Fault } from '../../machine/fault.ts';
import type { Spot, TensorElement } from '../../views/element.ts';
import type { Run } from '../../workers/client.ts';
import type { Supply } from '../../workers/supply.ts';
import type { Cursor } from '../../service/choice.ts';
import type { Followed } from './following.ts';
import { defaultPreferences, type Preferences } from './preferences.ts';
import { openingWorkspace } from './welcome.ts';
import { newId, type View, type Workspace } from './workspace.ts';

/** One picture on the screen: a pin, or the value that is shown. */
export interface Pane {
  /** An index into `Workspace.pins`; absent if it is not pinned. */
  readonly pin?: number;
  readonly view: View;
  /** Absent if a pinned value has gone from the text. */
  readonly binding?: Binding;
  readonly picture?: Picture;
  readonly failure?: string;
}

/** The access on the screen. Only one to shared memory has a picture. */
export interface AccessPane {
  readonly access: AccessSummary;
  readonly picture?: BankPicture;
  readonly failure?: string;
}

export interface Notice {
  readonly tone: 'info' | 'error';
  readonly text: string;
  readonly link?: string;
  /** The files that the link holds. */
  readonly files?: readonly string[];
  /** Buttons, by their labels. */
  readonly actions?: Readonly<Record<string, () => void>>;
  /** An edit that the app made. It can be taken back while the file's text is still `after`. */
  readonly edit?: { readonly file: string; readonly before: string; readonly after: string };
}

export interface Hover {
  /** Absent for a word of memory that is in no drawn cell. */
  readonly spot?: Spot;
  readonly element: TensorElement;
  readonly thread?: number;
  readonly value?: number;
}

export interface State {
  /** The identity of the open document, whose newest state is `workspace`. */
  readonly document: string;
  readonly workspace: Workspace;
  readonly preferences: Preferences;
  readonly page: string;
  /** By page: the settings that differ from its first ones. A page checks its own, since its schema loads with it. */
  readonly pageStates: Readonly<Record<string, object>>;
  /** By page: the user's own settings, while a link's are shown. */
  readonly setAside: Readonly<Record<string, object>>;
  readonly report?: AnalysedReport;
  /** The run that the report is about. */
  readonly run?: Run;
  /** The text that the report is about, which lags behind while the user types. */
  readonly reportedText?: string;
  readonly supply: Supply;
  /** The files of CUTLASS that the run could not have. */
  readonly lacking: readonly string[];
  /** The library's header that the editor shows, read-only. */
  readonly header?: SourceFile;
  readonly running: boolean;
  readonly failure?: string;
  /** The binding that `Workspace.shown` stands for, or the first choice. */
  readonly current?: Binding;
  readonly panes: readonly Pane[];
  readonly map?: KernelMap;
  readonly accessPane?: AccessPane;
  readonly list: 'values' | 'accesses' | 'kernels' | 'journey';
  /** What the execution on the screen has found. */
  readonly faults?: readonly Fault[];
  readonly followed?: Followed;
  readonly help: readonly HelpEntry[];
  readonly hover?: Hover;
  /** Set while the picture follows the editor's cursor, which it does until a value is chosen elsewhere. */
  readonly cursor?: Cursor;
  /** A request to the editor. Each is a new object. */
  readonly reveal?: {
    readonly file?: string;
    readonly line: number;
    readonly column?: number;
    readonly focus: boolean;
    readonly marked?: boolean;
  };
  /** A text that is an edit of the one before, not a new document: the editor keeps its place. */
  readonly edited?: string;
  /** What the real compiler and the real CuTe found in the text as it is now. */
  readonly compiled?: readonly Diagnostic[];
  readonly notice?: Notice;
  /** Whether the pictures fill the page. */
  readonly enlarged?: boolean;
  readonly systemIsDark: boolean;
}

export const useStore = create<State>()(() => ({
  document: newId(),
  workspace: openingWorkspace,
  page: 'workbench',
  pageStates: {},
  setAside: {},
  preferences: defaultPreferences,
  supply: {},
  lacking: [],
  running: true,
  panes: [],
  list: 'values',
  help: [],
  systemIsDark: false,
}));

/** Each main file on disk is one document, so that its history gathers in one place. */
export const diskDocument = (root: string, main: string): string => `disk:${JSON.stringify([root, main])}`;

/** Only the document that is open on disk may read the project. */
export function supplyNow(): Supply {
  const { supply, document } = useStore.getState();
  const { program } = supply;
  return program && document !== diskDocument(program.root, program.main) ? { ...supply, program: undefined } : supply;
}

export function updateWorkspace(change: Partial<Workspace>): void {
  useStore.setState(({ workspace }) => ({ workspace: { ...workspace, ...change } }));
}

/** Other pages draw runs of their own, and share only the selection with the workbench. */
export function isOnWorkbench({ page }: State): boolean {
  return page === 'workbench';
}

export function themeOf({ preferences, systemIsDark }: State): 'light' | 'dark' {
  if (preferences.theme !== 'system') return preferences.theme;
  return systemIsDark ? 'dark' : 'light';
}

export function notify(notice: Notice | undefined): void {
  useStore.setState({ notice });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
