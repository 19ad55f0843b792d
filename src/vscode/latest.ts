import { type CancellationToken, CancellationTokenSource } from 'vscode';

/** An answer that takes longer is waited for in plain sight. */
const PATIENCE_MILLISECONDS = 250;

/** Asks one question again and again. Only the newest answer counts. */
export class Latest {
  private source?: CancellationTokenSource;

  /** Undefined if a newer question has come. */
  async ask<T>(
    send: (token: CancellationToken) => Promise<T>,
    onSlow: () => void,
  ): Promise<{ value: T } | { error: string } | undefined> {
    this.source?.cancel();
    const { token } = (this.source = new CancellationTokenSource());
    const timer = setTimeout(() => token.isCancellationRequested || onSlow(), PATIENCE_MILLISECONDS);
    const outcome = await send(token).then(
      (value) => ({ value }),
      (error: Error) => ({ error: error.message }),
    );
    clearTimeout(timer);
    return token.isCancellationRequested ? undefined : outcome;
  }
}
