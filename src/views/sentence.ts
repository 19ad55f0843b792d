/** Messages start in lower case, as a compiler's do. This is for one that stands alone. */
export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
