import { sum } from 'd3';
import { type ReactElement, useMemo, useState } from 'react';
import { bare } from '../../algebra/plain-numbers.ts';
import { animationsOf } from '../../analysis/explain/animations/choice.ts';
import type { Compared } from '../../analysis/explain/comparison/verdicts.ts';
import type { Derivation } from '../../analysis/explain/derivation/derivation.ts';
import type { KernelMap } from '../../analysis/map/map.ts';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Colouring } from '../../views/fills.ts';
import { mapMarks } from '../../views/map-figure.ts';
import { layOut, linesOf } from '../../views/map-layout.ts';
import { palettes } from '../../views/palette.ts';
import { arrange } from '../../views/scene.ts';
import { BankView } from '../banks/BankView.tsx';
import { Icon } from '../controls/Icon.tsx';
import { Marks } from '../controls/Marks.tsx';
import { Tabs } from '../controls/Tabs.tsx';
import { AnimationPlayer } from '../explain/AnimationPlayer.tsx';
import { DerivationView } from '../explain/DerivationView.tsx';
import { Verdicts } from '../explain/Verdicts.tsx';
import { Drawing } from '../picture/Drawing.tsx';
import { Readout } from '../picture/Readout.tsx';
import { themeOf, useStore } from '../state/store.ts';
import type { Preview, Wanted } from './preview.ts';

const roomForControls = 84;

/** Enough for labelled cells, up to what a screen holds. */
function heightOf(picture: Picture): number {
  const { rows } = arrange(picture);
  const cell = picture.grids.some(({ texts }) => texts) ? 56 : 34;
  return Math.min(560, sum(rows, (row) => row.gutter + row.cells * cell) + 20) + roomForControls;
}

interface ValuePictureProps {
  readonly value: Compared;
  readonly isBare: boolean;
  readonly onTab?: (tab: string) => void;
}

function ValuePicture({ value: { name, summary, picture }, isBare, onTab }: ValuePictureProps): ReactElement {
  const [colouring, setColouring] = useState<Colouring>();
  const text = picture?.subtitle ?? summary.text;
  return (
    <div className="pane" role="group" aria-label={`Picture of ${name}`}>
      <div className="pane-controls">
        <code className="result">
          {name} = {isBare ? bare(text) : text}
        </code>
        {picture && onTab && picture.tabs.length > 1 && (
          <Tabs label="Kind of picture" tabs={picture.tabs} selected={picture.tab} onSelect={onTab} />
        )}
      </div>
      {picture && picture.grids.length > 0 && (
        <div className="sized" style={{ height: heightOf(picture) }}>
          <Drawing picture={picture} wanted={colouring} onColouring={setColouring} />
          <Readout picture={picture} inFlow />
        </div>
      )}
    </div>
  );
}

function Operation({ derivation: { calls } }: { readonly derivation: Derivation }): ReactElement {
  const last = calls.at(-1);
  const animations = useMemo(() => (last ? animationsOf(last) : []), [last]);
  return (
    <>
      {last?.expression && last.result && (
        <code className="result padded">
          {last.name ?? 'result'} = {last.result}
        </code>
      )}
      {last && animations.length > 0 && (
        <AnimationPlayer animations={animations} title={last.expression || (last.result ?? '')} />
      )}
    </>
  );
}

function MapPicture({ map }: { readonly map: KernelMap }): ReactElement {
  const palette = palettes[useStore(themeOf)];
  const layout = useMemo(() => layOut(map, { marginx: 12, marginy: 12 }), [map]);
  const layers = useMemo(() => [mapMarks(layout, palette)], [layout, palette]);
  const told = map.edges.map(
    (edge) =>
      `${map.nodes[edge.from].name} to ${map.nodes[edge.to].name}: ${linesOf(edge)
        .map(({ text }) => text)
        .join(', ')}`,
  );
  return (
    <div className="lesson-map" role="img" tabIndex={0} aria-label={`Map of ${map.title}. ${told.join('. ')}`}>
      <Marks layers={layers} width={layout.width} height={layout.height} />
    </div>
  );
}

interface PreviewViewProps {
  readonly preview: Preview;
  readonly view: Wanted['view'];
  readonly onTab?: (tab: string) => void;
}

export function PreviewView({
  preview: { report, values, derivation, banks, map },
  view,
  onTab,
}: PreviewViewProps): ReactElement {
  const isBare = report.dialect === 'dsl';
  if (map) return <MapPicture map={map} />;
  if (banks)
    return (
      <div className="pane sized banks-sized">
        <BankView {...banks} />
      </div>
    );
  if (derivation)
    return view === 'steps' ? <DerivationView derivation={derivation} /> : <Operation derivation={derivation} />;
  if (view === 'compare' && values.length === 2) return <Verdicts pair={values} />;
  return (
    <>
      {values.map((value, i) => (
        <ValuePicture key={i} value={value} isBare={isBare} onTab={onTab} />
      ))}
    </>
  );
}

/** Bank conflicts are left to their picture, and a refusal to its step, where those are shown. */
export function Problems({ preview, view }: Omit<PreviewViewProps, 'onTab'>): ReactElement {
  const inSteps = view === 'steps' ? preview.derivation?.calls.at(-1)?.refusal : undefined;
  const shown = preview.report.diagnostics.filter(
    ({ severity, message }) =>
      severity !== 'info' &&
      !((preview.banks ?? preview.map) && message.startsWith('bank conflict')) &&
      !(inSteps && bare(message).endsWith(bare(inSteps))),
  );
  return (
    <div role="status" aria-label="Problems">
      {shown.slice(0, 3).map(({ severity, line, message }, i) => (
        <p key={i} className="lesson-problem">
          <Icon name={severity} />
          <span>
            Line {line}: {message}
          </span>
        </p>
      ))}
    </div>
  );
}
