// The state is a place in a sequence. It has the size of the real one.
struct curandStateXORWOW {
  unsigned long long seed, subsequence, drawn;
  int has_float, has_double;
  float next_float;
  double next_double;
};
using curandStateXORWOW_t = curandStateXORWOW;
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;

void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                 curandState* state) {
  *state = {seed, subsequence, offset, 0, 0, 0, 0};
}
unsigned curand(curandState* state) { return __xorwow(state->seed, state->subsequence, ++state->drawn); }
float curand_uniform(curandState* state) { return fmaf(float(curand(state)), 0x1p-32f, 0x1p-33f); }
double curand_uniform_double(curandState* state) {
  unsigned long long low = curand(state), high = curand(state);
  return double(low ^ (high << 21)) * 0x1p-53 + 0x1p-54;
}

// Box and Muller's method gives two numbers at a time.
float curand_normal(curandState* state) {
  state->has_float = !state->has_float;
  if (!state->has_float) return state->next_float;
  float radius = sqrtf(-2 * logf(curand_uniform(state))), angle = 6.2831855f * curand_uniform(state);
  state->next_float = radius * cosf(angle);
  return radius * sinf(angle);
}
double curand_normal_double(curandState* state) {
  state->has_double = !state->has_double;
  if (!state->has_double) return state->next_double;
  double radius = sqrt(-2 * log(curand_uniform_double(state)));
  double angle = 6.283185307179586 * curand_uniform_double(state);
  state->next_double = radius * cos(angle);
  return radius * sin(angle);
}

// Philox is a function of a counter, and gives four numbers for each.
struct curandStatePhilox4_32_10 {
  unsigned long long seed, subsequence, drawn, unused[5];
};
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                 curandStatePhilox4_32_10* state) {
  state->seed = seed, state->subsequence = subsequence, state->drawn = offset;
}
unsigned curand(curandStatePhilox4_32_10* state) {
  unsigned long long at = state->drawn++;
  unsigned x = at >> 2, y = at >> 34, z = state->subsequence, w = state->subsequence >> 32;
  unsigned low = state->seed, high = state->seed >> 32;
  for (int round = 0; round < 10; ++round, low += 0x9e3779b9u, high += 0xbb67ae85u) {
    unsigned nextX = __umulhi(0xcd9e8d57u, z) ^ y ^ low, nextZ = __umulhi(0xd2511f53u, x) ^ w ^ high;
    y = 0xcd9e8d57u * z, w = 0xd2511f53u * x, x = nextX, z = nextZ;
  }
  return at % 4 == 0 ? x : at % 4 == 1 ? y : at % 4 == 2 ? z : w;
}
uint4 curand4(curandStatePhilox4_32_10* state) { return {curand(state), curand(state), curand(state), curand(state)}; }
float curand_uniform(curandStatePhilox4_32_10* state) { return fmaf(float(curand(state)), 0x1p-32f, 0x1p-33f); }
float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}
