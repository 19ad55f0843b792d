import type { ReactElement } from 'react';
import { defaultPreferences } from '../state/preferences.ts';
import { useStore } from '../state/store.ts';

const steps: Readonly<Record<string, number>> = { ArrowLeft: -0.02, ArrowUp: -0.02, ArrowRight: 0.02, ArrowDown: 0.02 };

/** Sets the share of its parent that the first column or row takes. */
export function Splitter({ side }: { readonly side: 'columns' | 'rows' }): ReactElement {
  const share = useStore((state) => state.preferences[side]);
  const set = (next: number): void =>
    useStore.setState(({ preferences }) => ({
      preferences: { ...preferences, [side]: Math.max(0.2, Math.min(0.9, next)) },
    }));
  return (
    <div
      className={`splitter splitter-${side}`}
      role="separator"
      tabIndex={0}
      aria-label={side === 'columns' ? 'Editor width' : 'Editor height'}
      aria-orientation={side === 'columns' ? 'vertical' : 'horizontal'}
      aria-valuenow={Math.round(share * 100)}
      onKeyDown={(event) => event.key in steps && set(share + steps[event.key])}
      onDoubleClick={() => set(defaultPreferences[side])}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const box = currentTarget.parentElement?.getBoundingClientRect();
        if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
        const { top, height } = currentTarget.getBoundingClientRect();
        set(side === 'columns' ? (clientX - box.left) / box.width : share + (clientY - top - height / 2) / box.height);
      }}
    />
  );
}
