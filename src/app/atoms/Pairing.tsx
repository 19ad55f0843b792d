import type { ReactElement } from 'react';
import { modeNames, pairableOperands } from '../../analysis/atoms/pairing.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { Picker } from '../controls/fields.tsx';
import { moveFocus } from '../controls/focus.ts';
import { Icon } from '../controls/Icon.tsx';
import { settings } from './settings.ts';
import type { Pairs } from './shown.ts';

/** `x4.trans`, `m16n16.x1.trans.b8` and so on. CuTe's own m16n16 forms reorder the rows and the bytes. */
function formText({ ptx, dslOnly, name }: CopyOperation): string {
  const text = ptx.replace(/^\w+|\.(sync|aligned|shared|m8n8|b16|b8x16)\b|x16_p\d+/g, '').slice(1);
  return ptx.includes('m16n16') && !(dslOnly && name.includes('16x16')) ? `${text} reordered` : text;
}

export function PairingVerdict({ pairs: { chosen } }: { readonly pairs: Pairs }): ReactElement {
  const { fits, reason } = chosen.verdict;
  return (
    <p className="atom-note" data-tone={fits ? 'good' : 'bad'} role="status" aria-label="Verdict">
      <Icon name={fits ? 'check' : 'close'} />
      <span>
        <strong>
          <code>{chosen.op.name}</code> {fits ? 'fits.' : 'does not fit.'}
        </strong>{' '}
        {reason}
      </span>
    </p>
  );
}

/** Every form of ldmatrix or stmatrix, with whether it fits. */
export function PairingForms({ pairs: { pairing, forms, chosen } }: { readonly pairs: Pairs }): ReactElement {
  const { op, operand, contiguous } = pairing;
  const names = modeNames(operand);
  return (
    <section aria-label="Forms">
      <div className="lookup">
        <Picker
          label="Operand"
          value={operand}
          choices={pairableOperands(op).map((each) => [each, each])}
          onChange={(next) => settings.set({ operand: next, copy: undefined })}
        />
        <Picker<0 | 1>
          label="In shared memory"
          value={contiguous}
          choices={[
            [1, `${names[1]}-major`],
            [0, `${names[0]}-major`],
          ]}
          onChange={(next) => settings.set({ contiguous: next })}
        />
      </div>
      <ul
        className="forms"
        aria-label={`Forms of ${chosen.op.instruction}`}
        onKeyDown={(event) => moveFocus(event, 'button', ['ArrowUp', 'ArrowDown'])?.click()}
      >
        {forms.map((form) => (
          <li key={form.op.name}>
            <button
              type="button"
              title={form.op.name}
              data-fits={form.verdict.fits}
              aria-current={form === chosen}
              tabIndex={form === chosen ? 0 : -1}
              onClick={() => settings.set({ copy: form.op.name })}
            >
              <Icon name={form.verdict.fits ? 'check' : 'close'} />
              <code>{formText(form.op)}</code>
              <span>{form.verdict.fits ? `fits: ${form.verdict.brief}` : form.verdict.brief}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
