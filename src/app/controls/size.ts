import { type RefObject, useLayoutEffect, useState } from 'react';

/** The size of an element's content. Undefined until it has been laid out. */
export function useSize(host: RefObject<HTMLElement | null>): DOMRectReadOnly | undefined {
  const [size, setSize] = useState<DOMRectReadOnly>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    if (host.current) observer.observe(host.current);
    return () => observer.disconnect();
  }, [host]);
  return size;
}
