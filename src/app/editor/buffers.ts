import { monaco } from './monaco.ts';

/** One file in the editor, with its own history. */
export interface Buffer {
  readonly file: string;
  readonly model: monaco.editor.ITextModel;
  /** As the store has it. The model's may differ in its line ends. */
  text: string;
  view?: monaco.editor.ICodeEditorViewState | null;
}

/** The files that the editor has shown. Each keeps its cursor and scroll position while another is in front. */
export class Buffers {
  current: Buffer;
  private readonly all = new Map<string, Buffer>();

  constructor(
    private readonly editor: monaco.editor.IStandaloneCodeEditor,
    file: string,
    text: string,
  ) {
    this.current = this.bufferOf(file, text, 'cpp');
    editor.setModel(this.current.model);
  }

  private bufferOf(file: string, text: string, language: string): Buffer {
    const buffer = this.all.get(file) ?? { file, text, model: monaco.editor.createModel(text, language) };
    this.all.set(file, buffer);
    return buffer;
  }

  /** Brings a file to the front, and drops those that have left the workspace. */
  turnTo(file: string, text: string, exists: (file: string) => boolean): void {
    const { editor, current } = this;
    current.view = editor.saveViewState();
    this.current = this.bufferOf(file, text, current.model.getLanguageId());
    editor.setModel(this.current.model);
    if (this.current.view) editor.restoreViewState(this.current.view);
    this.dispose((other) => other === file || exists(other));
  }

  dispose(keeps: (file: string) => boolean = () => false): void {
    for (const { file, model } of this.all.values()) {
      if (keeps(file)) continue;
      model.dispose();
      this.all.delete(file);
    }
  }
}
