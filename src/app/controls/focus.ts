import type { KeyboardEvent } from 'react';

/** Moves the focus among the items of a list with the two given keys, Home and End. Returns the item that got it. */
export function moveFocus(
  event: KeyboardEvent,
  selector: string,
  [back, forward]: readonly [string, string],
): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const at = items.findIndex((item) => item === document.activeElement);
  const index = { [back]: at - 1, [forward]: at + 1, Home: 0, End: -1 }[event.key];
  if (index === undefined || items.length === 0) return undefined;
  event.preventDefault();
  const item = items.at(index % items.length);
  item?.focus();
  return item;
}
