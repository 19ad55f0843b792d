/** Scrolls the list alone. `scrollIntoView` would also move the page, which on a phone takes the picture out of view. */
export function scrollToCurrent(list: HTMLElement | null): void {
  const row = list?.querySelector('[aria-current="true"]');
  if (!list || !row) return;
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.top - list.clientHeight));
}
