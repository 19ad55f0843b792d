/**
 * The content security policy. The build puts it in the page, and the companion also sends it as a header, which is the
 * only form that reaches workers. Monaco needs inline styles, and the Python parser is WebAssembly.
 */
export const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');
