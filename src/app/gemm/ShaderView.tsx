import { type ReactElement, useMemo, useState } from 'react';
import { CuteError } from '../../algebra/error.ts';
import type { AnyLayout } from '../../algebra/layout.ts';
import { parse } from '../../algebra/notation.ts';
import { asPicture } from '../../analysis/pictures/drawing.ts';
import { layoutTabs } from '../../analysis/pictures/layout.ts';
import type { Plan } from '../../gemm/plan.ts';
import { shaderFor } from '../../gemm/wgsl/generate.ts';
import { SHADER_KINDS, type Shader, type ShaderIndex, TYPICAL_ABILITIES } from '../../gemm/wgsl/shader.ts';
import { Blank } from '../controls/Blank.tsx';
import { Picker } from '../controls/fields.tsx';
import { messageOf, notify } from '../state/store.ts';
import { named } from './fields.tsx';
import { useGpu } from './gpu.ts';
import { kindNames } from './Outcome.tsx';
import { PictureView } from './PictureView.tsx';
import { settings } from './settings.ts';
import { openLayout } from './source.ts';

interface CodeProps {
  readonly shader: Shader;
  readonly chosen: string;
  readonly onChoose: (name: string) => void;
}

/** The keyboard reaches the same names through the Index picker, so these are no tab stops. */
function Code({ shader: { code, indices }, chosen, onChoose }: CodeProps): ReactElement {
  const names = indices.map(({ name }) => name);
  const pieces = code.split(new RegExp(`(//.*|\\b(?:${names.join('|')})\\b)`));
  return (
    <pre className="output">
      {pieces.map((piece, i) =>
        i % 2 === 0 ? (
          piece
        ) : piece.startsWith('//') ? (
          <span key={i} className="hint">
            {piece}
          </span>
        ) : (
          <span key={i} className="shader-index" data-chosen={piece === chosen} onClick={() => onChoose(piece)}>
            {piece}
          </span>
        ),
      )}
    </pre>
  );
}

function IndexPicture({ index: { name, layout, meaning } }: { readonly index: ShaderIndex }): ReactElement {
  const picture = useMemo(
    () => asPicture(name, layout, layoutTabs(parse(layout) as AnyLayout, name, 1)[0].draw({ binding: 0 })),
    [name, layout],
  );
  return (
    <PictureView picture={picture}>
      <p className="plan-caption">
        <code aria-label="Layout">{layout}</code>
        <br />
        <span className="hint">{meaning}.</span>{' '}
        <button type="button" className="link" onClick={() => openLayout(name, layout)}>
          Open in the workbench
        </button>
      </p>
    </PictureView>
  );
}

export function ShaderView({ plan }: { readonly plan: Plan }): ReactElement {
  const { kind } = settings.use();
  const abilities = useGpu((state) => state.abilities) ?? TYPICAL_ABILITIES;
  const [wanted, setWanted] = useState('a_copy_to');
  const shader = useMemo(() => {
    try {
      return shaderFor(plan, kind, abilities);
    } catch (error) {
      if (error instanceof CuteError) return error.message;
      throw error;
    }
  }, [plan, kind, abilities]);
  const picker = (
    <Picker
      label="Shader"
      value={kind}
      choices={named(SHADER_KINDS, (each) => kindNames[each])}
      onChange={(next) => settings.set({ kind: next })}
    />
  );
  if (typeof shader === 'string') {
    return (
      <>
        <div className="pane-controls plan-actions">{picker}</div>
        <Blank icon="warning" title="This plan has no such shader">
          {shader}
        </Blank>
      </>
    );
  }
  const index = shader.indices.find(({ name }) => name === wanted) ?? shader.indices[0];
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(shader.code).then(
      () => notify({ tone: 'info', text: 'Copied the shader.' }),
      (error) => notify({ tone: 'error', text: messageOf(error) }),
    );
  return (
    <>
      <div className="pane-controls plan-actions">
        {picker}
        <Picker
          label="Index"
          value={index.name}
          choices={named(shader.indices.map(({ name }) => name))}
          onChange={setWanted}
        />
        <button type="button" onClick={() => void copy()}>
          Copy
        </button>
        <span className="hint">{[`For ${abilities.name}.`, ...shader.notes].join(' ')}</span>
      </div>
      <div className="shader">
        <div className="scroll" role="group" aria-label="WGSL" tabIndex={0}>
          <Code shader={shader} chosen={index.name} onChoose={setWanted} />
        </div>
        <IndexPicture index={index} />
      </div>
    </>
  );
}
