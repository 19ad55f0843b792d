import { type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import type { Animation } from '../../analysis/explain/animations/animation.ts';
import { exportedFrame, frameFigure } from '../../views/animation-figure.ts';
import { palettes } from '../../views/palette.ts';
import type { Size } from '../../views/scene.ts';
import { IconButton } from '../controls/Icon.tsx';
import { Marks } from '../controls/Marks.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { useSize } from '../controls/size.ts';
import { useExportable } from '../state/exportables.ts';
import { themeOf, useStore } from '../state/store.ts';
import './explain.css';

/** Nothing plays by itself. Where less motion is asked for, frames follow slowly enough to be read one by one. */
function framePause(): number {
  return matchMedia('(prefers-reduced-motion: reduce)').matches ? 2500 : 700;
}

/** A small figure grows, and one that nearly fits shrinks. The rest scroll. */
function zoomFor({ width, height }: Size, room: number): number {
  return Math.max(0.85, Math.min(1.3, Math.floor((room / width) * 20) / 20, Math.max(1, 270 / height)));
}

interface AnimationPlayerProps {
  /** At least one. */
  readonly animations: readonly Animation[];
  readonly title: string;
}

export function AnimationPlayer({ animations, title }: AnimationPlayerProps): ReactElement {
  const [wanted, setWanted] = useState<string>();
  const [position, setPosition] = useState<{ title: string; animation: string; index: number }>();
  const [playing, setPlaying] = useState(false);
  const stage = useRef<HTMLDivElement>(null);
  const room = useSize(stage)?.width ?? 0;
  const palette = palettes[useStore(themeOf)];
  const animation = animations.find((each) => each.title === wanted) ?? animations[0];
  const last = animation.frames - 1;
  const index =
    position?.title === title && position.animation === animation.title
      ? Math.min(position.index, last)
      : animation.start;
  const frame = useMemo(() => animation.frame(index), [animation, index]);
  const figure = useMemo(() => frameFigure(frame, palette, room), [frame, palette, room]);
  const isPlaying = playing && index < last;
  const goTo = (next: number, plays = false): void => {
    setPosition({ title, animation: animation.title, index: Math.max(0, Math.min(last, next)) });
    setPlaying(plays);
  };

  useExportable(
    stage,
    useMemo(() => exportedFrame(title, frame), [title, frame]),
  );
  useEffect(() => {
    if (!isPlaying) return undefined;
    const timer = setTimeout(() => setPosition({ title, animation: animation.title, index: index + 1 }), framePause());
    return () => clearTimeout(timer);
  }, [isPlaying, index, title, animation.title]);

  return (
    <div className="animation">
      <div className="animation-controls">
        <Tabs
          label="Picture of the step"
          tabs={animations.map((each) => ({ id: each.title, label: each.title }))}
          selected={animation.title}
          onSelect={(next) => (setWanted(next), setPlaying(false))}
        />
        {last > 0 && (
          <span className="animation-transport thread-picker">
            <IconButton icon="left" label="Previous frame" onClick={() => goTo(index - 1)} />
            <IconButton
              icon={isPlaying ? 'pause' : 'play'}
              label={isPlaying ? 'Pause' : 'Play'}
              onClick={() => goTo(index === last ? 0 : index, !isPlaying)}
            />
            <IconButton icon="right" label="Next frame" onClick={() => goTo(index + 1)} />
            <input
              type="range"
              aria-label="Frame"
              min={0}
              max={last}
              value={index}
              onChange={({ target }) => goTo(target.valueAsNumber)}
            />
          </span>
        )}
      </div>
      <div className="animation-stage" ref={stage} role="img" aria-label={`${animation.title}: ${title}`} tabIndex={0}>
        <div style={{ zoom: zoomFor(figure, room) }}>
          <Marks layers={[figure.marks]} width={figure.width} height={figure.height} />
        </div>
      </div>
      <p className="animation-caption" role="status" aria-label="Frame" aria-live={isPlaying ? 'off' : 'polite'}>
        {frame.caption}
      </p>
    </div>
  );
}
