import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { allocateLocal, read } from '../../../machine/memory.ts';
import { NOTHING, type Value } from '../../../machine/value.ts';
import { Cause } from '../../../tensor/cause.ts';

// Textures and surfaces lie in arrays whose contents are not kept. They go through no bank of shared memory.

const READS = 'tex1Dfetch tex1D tex2D tex3D tex1DLayered tex2DLayered tex2DLod texCubemap surf1Dread surf2Dread surf3Dread';
const WRITES = 'surf1Dwrite surf2Dwrite surf3Dwrite';

function texel(c: Call): Value {
  const place = allocateLocal(c.m, c.type(0), 1);
  place.buffer.name = 'a texture';
  place.buffer.forget(new Cause('data', 'its contents are not kept'));
  return read(c.m, place);
}

export const textureFunctions: readonly Definition[] = [
  ...READS.split(' ').map((name) => fn(`${name}<T>(object, coordinates...)`, 'Gives data that is not known.', texel)),
  ...WRITES.split(' ').map((name) => fn(`${name}(value, object, coordinates...)`, 'What it writes is not kept.', () => NOTHING)),
];
