import type { ComponentProps, ReactElement } from 'react';
import { IndexField } from './fields.tsx';

type IndexPickerProps = ComponentProps<typeof IndexField> & { readonly caption?: string };

/** An index field behind its caption, which is its label unless given. */
export function IndexPicker({ caption, ...field }: IndexPickerProps): ReactElement {
  return (
    <label className="field">
      <span>{caption ?? field.label}</span>
      <IndexField {...field} />
    </label>
  );
}
