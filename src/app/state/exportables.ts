import { type RefObject, useEffect } from 'react';
import type { Exportable } from '../../views/exportable.ts';

// The drawings that are mounted, on any page, for the Export menu.

const mounted = new Map<HTMLElement, Exportable>();
let touched: WeakRef<HTMLElement> | undefined;

/** Offers the drawing in `host` for export. `subject` should keep its identity until it changes. */
export function useExportable(host: RefObject<HTMLElement | null>, subject: Exportable | undefined): void {
  useEffect(() => {
    const element = host.current;
    if (!element || !subject) return undefined;
    const touch = (): void => void (touched = new WeakRef(element));
    const listening = new AbortController();
    for (const event of ['pointerdown', 'focusin']) element.addEventListener(event, touch, listening);
    mounted.set(element, subject);
    return () => {
      listening.abort();
      mounted.delete(element);
    };
  }, [host, subject]);
}

function isInView(element: HTMLElement): boolean {
  const { top, bottom, width } = element.getBoundingClientRect();
  return width > 0 && bottom > 0 && top < innerHeight;
}

/** The drawings in view: first the one that the user last touched, then the rest in the order of the page. */
export function exportables(): Exportable[] {
  const isTouched = (element: HTMLElement): number => Number(element === touched?.deref());
  return [...mounted]
    .filter(([element]) => isInView(element))
    .sort(
      ([a], [b]) =>
        isTouched(b) - isTouched(a) || (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1),
    )
    .map(([, subject]) => subject);
}
