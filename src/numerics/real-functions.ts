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

/** Where a falling function crosses zero, between `-bound` and `bound`. */
function rootOf(f: (x: number) => number, bound: number): number {
  for (let [low, high] = [-bound, bound]; ;) {
    const middle = (low + high) / 2;
    const value = f(middle);
    if (value === 0 || middle === low || middle === high) return middle;
    [low, high] = value > 0 ? [middle, high] : [low, middle];
  }
}

function erfcinv(y: number): number {
  if (!(y > 0 && y < 2)) return y === 0 ? Infinity : y === 2 ? -Infinity : NaN;
  return y > 1 ? -erfcinv(2 - y) : rootOf((x) => erfc(x) - y, 32);
}

/** Stirling's series, after the recurrence has moved the argument to where that converges. */
function lgamma(x: number): number {
  if (!Number.isFinite(x)) return Math.abs(x);
  if (x === 1 || x === 2) return 0;
  if (x <= 0) return Math.log(Math.PI / Math.abs(sinpi(x))) - lgamma(1 - x);
  let [z, product] = [x, 1];
  while (z < 20) product *= z++;
  const series = [1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12].reduce((sum, c) => sum / (z * z) + c) / z;
  return (z - 0.5) * Math.log(z) - z + Math.log(2 * Math.PI) / 2 + series - Math.log(product);
}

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
  erfcinv,
  erfinv: (x) => (Math.abs(x) < 0.5 ? rootOf((t) => x - erf(t), 1) : Math.sign(x) * erfcinv(1 - Math.abs(x))),
  normcdf: (x) => erfc(-x / Math.SQRT2) / 2,
  normcdfinv: (p) => -Math.SQRT2 * erfcinv(2 * p),
  lgamma,
  tgamma: (x) =>
    x > 0
      ? Math.exp(lgamma(x))
      : x === 0
        ? 1 / x
        : Number.isInteger(x)
          ? NaN
          : Math.PI / sinpi(x) / Math.exp(lgamma(1 - x)),
  logb: (x) => Math.floor(Math.log2(Math.abs(x))) - Number(2 ** Math.floor(Math.log2(Math.abs(x))) > Math.abs(x)),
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
