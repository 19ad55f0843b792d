import * as v from 'valibot';
import { TARGET_NAME } from '../atoms/capability.ts';

// The contents of cutescope.json. It is data alone: no field names a program or passes a flag to one.
// public/cutescope.schema.json is made from this, by test/project/settings.test.ts.

const text = v.string('it must be a string');

export const archSchema = v.pipe(text, v.regex(TARGET_NAME, 'it must be a name such as sm_80'));

export const defineSchema = v.pipe(
  text,
  v.regex(/^[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?$/, 'it must be NAME or NAME=VALUE, on one line'),
);

const list = <T>(item: v.GenericSchema<T>): v.GenericSchema<T[]> => v.array(item, 'it must be a list');

/** To valibot a list is an object too. */
const noList = <T>(schema: v.GenericSchema<T>): v.GenericSchema<T> =>
  v.lazy((input) => (Array.isArray(input) ? v.never('it must be an object') : schema));

const named = <T>(item: v.GenericSchema<T>): v.GenericSchema<Record<string, T>> =>
  noList(v.record(v.string(), item, 'it must be an object'));

const field = <T>(schema: v.GenericSchema<T>, description: string): v.OptionalSchema<v.GenericSchema<T>, undefined> =>
  v.optional(v.pipe(schema, v.description(description)));

function fields<T extends v.ObjectEntries>(
  entries: T,
): v.GenericSchema<v.InferOutput<v.StrictObjectSchema<T, undefined>>> {
  const names = Object.keys(entries).filter((name) => name !== '$schema');
  const schema = v.strictObject(entries, ({ expected }) =>
    expected === 'never' ? `there is no such setting. Here there are ${names.join(', ')}` : 'it must be an object',
  );
  return noList(schema as v.GenericSchema<v.InferOutput<typeof schema>>);
}

const inputs = field(
  named(v.union([v.string(), v.number(), v.boolean()], 'it must be a string, a number, true or false')),
  'Values for what the code lacks, as after --let: template arguments, parameters, blockDim.',
);

const build = {
  include: field(list(text), 'Folders to look for included files and Python modules in, as after -I.'),
  defines: field(list(defineSchema), 'Macros, each NAME or NAME=VALUE, as after -D.'),
  arch: field(archSchema, 'The target GPU, such as sm_90.'),
};

export const fileSettingsSchema = fields({
  ...build,
  entry: field(text, 'The function, instance or type to start from, as after --entry.'),
  args: field(list(text), 'The arguments of main.'),
  inputs,
});

export const settingsSchema = fields({
  $schema: v.optional(text),
  ...build,
  cutlass: field(text, 'The folder of the CUTLASS whose headers are read, as after --cutlass.'),
  kernels: field(
    named(fields({ inputs })),
    'Inputs by the name of a kernel, of a function that launches it, or of its Python class.',
  ),
  files: field(named(fileSettingsSchema), 'Settings for one file, or for all files in a folder, by its path.'),
});

export type FileSettings = v.InferOutput<typeof fileSettingsSchema>;
export type Settings = v.InferOutput<typeof settingsSchema>;
