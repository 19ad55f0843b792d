import { expect, test } from 'vitest';
import { execute } from '../support/program.ts';

test.each([
  ['"%.2f %.2f %.0f %.0f", 0.125, 0.375, 2.5, 3.5', '0.12 0.38 2 4'],
  ['"%e|%10.2E|%-9.1e|", 12345.678, 0.000999, 9.96', '1.234568e+04|  9.99E-04|1.0e+01  |'],
  ['"%g %g %g %g", 100000.0, 1000000.0, 0.0001, 0.00001234', '100000 1e+06 0.0001 1.234e-05'],
  ['"%05d|%+d|%-4d|%.3d|%*d", -42, 7, 7, 7, 4, 7', '-0042|+7|7   |007|   7'],
  ['"%u %x %#x %llx", -1, 255, 255, -1ll', '4294967295 ff 0xff ffffffffffffffff'],
  ['"%5s|%-5s|%.2s|%c|%%", "ab", "ab", "abc", 65', '   ab|ab   |ab|A|%'],
  ['"%f %f", -0.0, -INFINITY', '-0.000000 -inf'],
  ['"%p", nullptr', '(nil)'],
])('printf(%s)', (args, out) => expect(execute(`int main() { printf(${args}); }`).output).toBe(out));
