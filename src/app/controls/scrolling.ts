/**
 * Scrolls as little as shows `height` pixels of the list's contents from `top`, or their start if they do not fit.
 * `scrollIntoView` would also move the page, which on a phone takes the picture out of view.
 */
export function scrollToShow(list: HTMLElement, top: number, height: number): void {
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + height - list.clientHeight));
}

export function scrollToCurrent(list: HTMLElement | null): void {
  const row = list?.querySelector('[aria-current="true"]');
  if (!list || !row) return;
  const { top, height } = row.getBoundingClientRect();
  scrollToShow(list, top - list.getBoundingClientRect().top + list.scrollTop, height);
}
