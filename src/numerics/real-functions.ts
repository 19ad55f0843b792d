import { roundToEven } from './round-style.ts';

/** From here on the continued fraction of erfc converges quickly, and before it the series of erf. */
const ERF_SPLIT = 2;

/** Abramowitz and Stegun's series 7.1.6, whose terms are all positive. */
function erf(x: number): number {
  if (!(Math.abs(x) < ERF_SPLIT)) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  let [term, sum] = [x, x];
  for (let n = 1; Math.abs(term) > 1e-17 * Math.abs(sum); n++) sum += term *= (2 * x * x) / (2 * n + 1);
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

/** Their continued fraction 7.1.14. */
function erfc(x: number): number {
  if (x < ERF_SPLIT) return 1 - erf(x);
  let fraction = x;
  for (let n = 80; n > 0; n--) fraction = x + n / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

const sinpi = (x: number): number => (Number.isInteger(x) ? 0 * x : Math.sin(Math.PI * (x % 2)));

// prettier-ignore
const OF_JAVASCRIPT = [
  'sqrt', 'cbrt', 'exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2',
  'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh', 'hypot', 'floor', 'ceil', 'trunc',
] as const;

/** The functions of one or two reals in C's and CUDA's math library, by their names there. */
export const REAL_FUNCTIONS: Readonly<Record<string, (x: number, y: number) => number>> = {
  ...Object.fromEntries(OF_JAVASCRIPT.map((name) => [name, Math[name]])),
  pow: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  exp2: (x) => 2 ** x,
  exp10: (x) => 10 ** x,
  ldexp: (x, n) => x * 2 ** n,
  scalbn: (x, n) => x * 2 ** n,
  rsqrt: (x) => 1 / Math.sqrt(x),
  rcbrt: (x) => 1 / Math.cbrt(x),
  rhypot: (x, y) => 1 / Math.hypot(x, y),
  sinpi,
  cospi: (x) => sinpi((x % 2) + 0.5) + 0,
  erf,
  erfc,
  normcdf: (x) => erfc(-x / Math.SQRT2) / 2,
  fabs: Math.abs,
  copysign: (x, y) => (y < 0 || Object.is(y, -0) ? -Math.abs(x) : Math.abs(x)),
  round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
  rint: roundToEven,
  nearbyint: roundToEven,
  fmod: (x, y) => x % y,
  remainder: (x, y) => x - y * roundToEven(x / y),
  fdim: (x, y) => Math.max(0, x - y),
  fmin: (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.min(x, y)),
  fmax: (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.max(x, y)),
};

/** The compiler gives these a branch for rare operands. */
export const HAVE_SLOW_PATH: ReadonlySet<string> = new Set(['sqrt', 'sin', 'cos', 'tan']);
