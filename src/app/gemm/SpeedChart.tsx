import { type ReactElement, useMemo, useRef } from 'react';
import { type Palette, palettes } from '../../views/palette.ts';
import { type Bar, rateText, speedChart } from '../../views/speed-chart.ts';
import { Marks } from '../controls/Marks.tsx';
import { useSize } from '../controls/size.ts';
import { useExportable } from '../state/exportables.ts';
import { themeOf, useStore } from '../state/store.ts';

const exportWidth = 720;

/** `bars` should keep its identity until it changes. */
export function SpeedChart({ title, bars }: { readonly title: string; readonly bars: readonly Bar[] }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const width = useSize(host)?.width ?? exportWidth;
  const theme = useStore(themeOf);
  const subject = useMemo(
    () => ({
      title,
      figure: (palette: Palette) => speedChart(bars, exportWidth, palette),
      table: () => [
        ['run', 'TFLOP/s', 'note'],
        ...bars.map(({ label, tflops = '', note = '' }) => [label, tflops, note]),
      ],
    }),
    [title, bars],
  );
  useExportable(host, subject);
  const { marks, height } = useMemo(() => speedChart(bars, width, palettes[theme]), [bars, width, theme]);
  const layers = useMemo(() => [marks], [marks]);
  const spoken = bars.flatMap(({ label, tflops }) => (tflops === undefined ? [] : [`${label}: ${rateText(tflops)}`]));
  return (
    <div className="speed-chart" ref={host} role="img" aria-label={`${title}. ${spoken.join('; ')}`}>
      <Marks layers={layers} width={width} height={height} />
    </div>
  );
}
