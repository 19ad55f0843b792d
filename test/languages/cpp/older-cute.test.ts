import { expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';

const printed = (body: string): string => inspectNow(`int main() { ${body} }`, { file: 'k.cu' }).report().output;

test.each([
  'TiledMMA<MMA_Atom<SM80_16x8x16_F32F16F16F32_TN>, Layout<Shape<_2,_2,_1>>, Layout<Shape<_1,_2,_1>>>{}',
  'make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2,_2,_1>>{}, Layout<Shape<_1,_2,_1>>{})',
])('a value layout repeats the atoms: %s', (mma) => {
  expect(printed(`print(tile_shape(${mma}));`)).toBe('(_32,_32,_16)');
});

test('the predicate of a copy of one column may take no coordinate', () => {
  const body = `int a[1] = {7}, b[1] = {0};
    auto holds = [](auto... coords) { return sizeof...(coords) == 0; };
    copy_if(Copy_Atom<UniversalCopy<int>, int>{}, holds, make_tensor(&a[0], _1{}), make_tensor(&b[0], _1{}));
    printf("%d", b[0]);`;
  expect(printed(body)).toBe('7');
});
