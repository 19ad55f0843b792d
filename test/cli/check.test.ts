import { afterEach, expect, test, vi } from 'vitest';
import { checkCommand } from '../../src/cli/check.ts';

afterEach(() => vi.restoreAllMocks());

function check(args: string): { status: unknown; text: string } {
  let text = '';
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, 'write').mockImplementation((part) => Boolean((text += String(part))));
  return { status: checkCommand.run(args.split(' ')), text };
}

const HALF = '--tile 128,128,64 --type f16';

// prettier-ignore
test.each([
  [`--cc 80 ${HALF} --stages 5`, 0, '32800 bytes per stage, 164000 in 5 stages'],
  [`--cc 80 ${HALF} --stages 6`, 1, 'nearest valid: 5 stages, or 6 stages of a 128×128×32 tile'],
  // The barriers' 32 bytes tip it over.
  [`--cc 75 ${HALF} --stages 2`, 1, 'nearest valid: 2 stages of a 128×128×32 tile'],
  ['--cc 70 --tile 128,128,32 --type f16 --stages 3', 1, 'exactly 2 on SM70'],
  [`--cc 8.6 ${HALF} --stages 3`, 0, '101376 bytes on SM86'],
  [`--cc 80 ${HALF} --stages 0`, 1, 'nearest valid: 1 stage'],
  [`--cc 90 ${HALF} --stages=-1`, 1, 'nearest valid: 1 stage'],
  [`--cc sm_90a ${HALF} --stages auto`, 0, '229600 in 7 stages'],
  [`--cc 120 ${HALF} --stages 2 --cluster 2,1,1`, 1, 'nearest valid: 1×1×1'],
  [`--cc 90 ${HALF} --stages 2 --cluster 2,1,2`, 1, 'nearest valid: 2×1×1'],
  [`--cc 90 ${HALF} --stages 2 --cluster 2,1`, 1, 'three extents'],
  [`--cc 90 ${HALF} --stages 8 --cluster 2,1,1`, 0, 'only 7 fit'],
  [`--cc 90 ${HALF} --stages 8 --cluster 2,1,1 --block-tile`, 1, 'nearest valid: 7 stages'],
  [`--cc 100 ${HALF} --stages 2 --kernel-schedule TmaWarpSpecialized2SmSm100`, 1, 'nearest valid: 2×1×1'],
  [`--cc 100 ${HALF} --stages 2 --kernel-schedule TmaWarpSpecialized1SmFastFP32Sm100`, 0, 'any on SM100'],
  [`--cc 80 ${HALF} --stages 2 --tile-scheduler StreamK`, 1, 'only the defaults on SM80'],
  [`--cc 90 ${HALF} --stages 2 --kernel-schedule TmaWarpSpecialized`, 1, 'epilogue NoSmemWarpSpecialized'],
  [`--cc 90 ${HALF} --stages 2 --kernel-schedule TmaWarpSpecializedPingpong --epilogue-schedule TmaWarpSpecialized --tile-scheduler StreamK`, 1, 'nearest valid: kernel TmaWarpSpecializedCooperative'],
  ['--cc 80 --tile 128,64,64 --type s4,e4m3 --stages 2', 0, '8224 bytes per stage'],
  [`--cc 80 ${HALF} --stages 2 --alignment 16`, 1, 'nearest valid: 8 elements'],
  [`--cc 80 ${HALF} --stages 2 --alignment 8 --problem 64,64,100`, 1, '4 elements, or K = 104'],
  [`--cc 80 ${HALF} --stages 2 --alignment 8 --problem 64,64,100 --layout nt`, 0, 'a divisor of N = 64'],
  [`--cc 80 ${HALF} --stages 6 --json`, 1, '"valid":false,"sharedMemory":{"perStage":32800,"total":196800,"limit":166912,"mostStages":5}'],
])('check %s', (args, status, text) => {
  expect(check(args)).toEqual({ status, text: expect.stringContaining(text) });
});

test.each([
  [`--cc 81 ${HALF} --stages 2`, /--cc takes one of 70/],
  [`--cc 80 ${HALF}`, /--stages is needed/],
  ['--cc 80 --tile 128,128 --type f16 --stages 2', /three positive numbers/],
  ['--cc 80 --tile 128,128,0 --type f16 --stages 2', /numbers from 1/],
  ['--cc 80 --tile 1,1,1 --type f17 --stages 2', /--type takes a name/],
  [`--cc 90 ${HALF} --stages 2 --kernel-schedule fast`, /a schedule's name/],
])('check %s is a wrong call', (args, message) => {
  expect(() => check(args)).toThrow(message);
});
