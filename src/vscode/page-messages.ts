import type { Panel, View } from '../lsp/messages.ts';

export type ToPage =
  | { readonly kind: 'busy' }
  | { readonly kind: 'blank'; readonly text: string }
  | { readonly kind: 'picture'; readonly panel: Panel; readonly paper: string };

export type FromPage =
  | { readonly kind: 'open' }
  | { readonly kind: 'room'; readonly width?: number }
  | { readonly kind: 'view'; readonly view: View };
