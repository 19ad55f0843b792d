import * as v from 'valibot';

const fraction = v.pipe(v.number(), v.minValue(0.1), v.maxValue(0.9));

export const preferencesSchema = v.object({
  theme: v.picklist(['system', 'light', 'dark']),
  /** The shares of the width and height that the editor takes. */
  columns: fraction,
  rows: fraction,
  /** Whether exports are in greys. */
  printPalette: v.optional(v.boolean()),
});

export type Preferences = v.InferOutput<typeof preferencesSchema>;

export const defaultPreferences: Preferences = { theme: 'system', columns: 0.45, rows: 0.76 };
