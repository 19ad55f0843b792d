import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';

const PATIENCE_MILLISECONDS = 400;

/** Gives the function that is told when work starts and ends. Long work is shown, so that a wait does not look like a clean file. */
export function progressOn({ window }: Connection): (isBusy: boolean) => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let shown: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  async function show(): Promise<WorkDoneProgressServerReporter> {
    const reporter = await window.createWorkDoneProgress();
    reporter.begin('cutescope', undefined, 'checking');
    return reporter;
  }
  return (isBusy) => {
    clearTimeout(timer);
    void shown?.then((reporter) => reporter?.done());
    shown = undefined;
    // An editor may decline to show it.
    if (isBusy) timer = setTimeout(() => (shown = show().catch(() => undefined)), PATIENCE_MILLISECONDS);
  };
}
