import { Component, type ReactNode, Suspense } from 'react';
import { messageOf } from '../state/store.ts';

/** Keeps a part that fails to load or to draw from taking the rest of the page with it. */
export class ErrorBoundary extends Component<{ readonly children: ReactNode }, { readonly failure?: string }> {
  override state: { readonly failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === undefined) return <Suspense>{this.props.children}</Suspense>;
    return (
      <div className="blank" role="alert">
        <h3>This part could not be shown</h3>
        <p>{this.state.failure}</p>
        <p>Your text is unchanged.</p>
        <button type="button" onClick={() => this.setState({ failure: undefined })}>
          Try again
        </button>
        <button type="button" onClick={() => location.reload()}>
          Reload the page
        </button>
      </div>
    );
  }
}
