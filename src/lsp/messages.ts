import type { Position } from 'vscode-languageserver';

// What the server and the VS Code extension say to each other besides the protocol. docs/editors.md lists it.

/** Opens a `Place` in the app. */
export const OPEN_COMMAND = 'cutescope.open';
/** A notification that some answers have changed. */
export const CHANGED = 'cutescope/changed';
/** `{ uri }` gives a `Status`, or null for a file that is not checked. */
export const STATUS = 'cutescope/status';
/** A `PanelRequest` gives a `Panel`, or null if there is nothing to show. */
export const PICTURE = 'cutescope/picture';

export interface Settings {
  /** How a hover shows a picture. The default is `text` in a terminal's editor, and otherwise `image`. */
  readonly hoverPictures?: 'image' | 'text';
  readonly theme?: 'light' | 'dark';
}

/** `line` counts from 1. */
export interface Place {
  readonly uri: string;
  readonly line: number;
  readonly name?: string;
}

export interface Status {
  /** Absent for a file with CuTe but no kernel. */
  readonly verdict?: 'clean' | 'conflicts' | 'incomplete';
  readonly text: string;
  readonly gaps: readonly string[];
}

/** The tab and the page hold for the picture whose `Panel.key` is given. */
export interface View {
  readonly key?: string;
  readonly tab?: string;
  readonly page?: readonly number[];
}

export interface PanelRequest extends View {
  readonly uri: string;
  readonly position: Position;
  /** The room in pixels. With none, every cell is large enough for its label. */
  readonly width?: number;
  readonly theme?: Settings['theme'];
}

export interface Panel {
  /** It names the value or the access, and outlasts an edit. */
  readonly key: string;
  readonly title: string;
  readonly place: Place;
  /** Absent if there is nothing to draw. `note` then says why. */
  readonly svg?: string;
  readonly note?: string;
  readonly tabs: readonly { readonly id: string; readonly label: string }[];
  readonly tab: string;
  readonly pages: readonly { readonly label: string; readonly size: number; readonly index: number }[];
}
