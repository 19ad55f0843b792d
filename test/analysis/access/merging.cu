// When nvcc merges shared accesses. After each kernel's name stand the bytes of its widest LDS or STS, as given by
//   nvcc -arch=sm_90 -cubin merging.cu && cuobjdump -sass merging.cubin
// with nvcc 13.0.88. For sm_80 only after_an_odd_array differs, where part of it is merged.
#define FOR(i, rounds) for (int i = 0; i < rounds; i++)
#define S __shared__ float s[4096]

// The single bytes before and after keep the compiler from removing anything.
#define KERNEL(name, array) \
  extern "C" __global__ void name(float* out, const float* in, int n, int zero) { \
    array; \
    int t = threadIdx.x; \
    float x = 0; \
    ((volatile char*)s)[t] = in[t]; \
    __syncthreads();
#define END \
  __syncthreads(); \
  out[t] = x + ((volatile char*)s)[zero]; \
  }

KERNEL(four_loads, S)  // 16
  FOR(i, 4) x += s[4 * t + i];
END
KERNEL(four_stores, S)  // 16
  FOR(i, 4) s[4 * t + i] = in[t + i * n];
END
KERNEL(two_loads, S)  // 8
  FOR(i, 2) x += s[2 * t + i];
END
KERNEL(three_loads_of_four, S)  // 16
  FOR(i, 3) x += s[4 * t + i];
END
KERNEL(two_loads_of_four, S)  // 4
  x = s[4 * t] * s[4 * t + 2];
END
KERNEL(six_loads, S)  // 8
  FOR(i, 6) x += s[6 * t + i];
END
KERNEL(global_store_between, S)  // 16
  FOR(i, 4) out[i * n + t] = s[4 * t + i];
END
KERNEL(shared_store_between, S)  // 4
  FOR(i, 4) { x += s[4 * t + i]; s[2048 + t + 32 * i] = x; }
END
KERNEL(update, S)  // 4
  FOR(i, 4) s[4 * t + i] += 1;
END
KERNEL(aligned_update, __shared__ __align__(16) float s[4096])  // 16
  FOR(i, 4) s[4 * t + i] += 1;
END
KERNEL(barrier_between, S)  // 4
  FOR(i, 4) { x += s[4 * t + i]; __syncwarp(); }
END
KERNEL(offset_is_an_argument, S)  // 4
  FOR(i, 4) x += s[4 * t + i + zero];
END
KERNEL(offset_is_a_multiple, S)  // 16
  FOR(i, 4) x += s[4 * t + i + 4 * zero];
END
KERNEL(pitch_is_an_argument, S)  // 4
  FOR(i, 4) x += s[(zero + 4) * t + i];
END
KERNEL(guard_of_each, S)  // 4
  FOR(i, 4) if (4 * t + i < n) s[4 * t + i] = 1;
END
KERNEL(guard_of_all, S)  // 16
  if (4 * t < n) FOR(i, 4) s[4 * t + i] = 1;
END
KERNEL(guarded_source, S)  // 4
  FOR(i, 4) s[4 * t + i] = 4 * t + i < n ? in[4 * t + i] : 0;
END
KERNEL(branch_on_the_value, S)  // 16
  FOR(i, 4) { float v = s[4 * t + i]; if (v > x) x = v; }
END
KERNEL(dynamic, extern __shared__ float s[])  // 16
  FOR(i, 4) x += s[4 * t + i];
END
KERNEL(swizzled_vectors, S)  // 16
  FOR(i, 4) x += s[(4 * t ^ t / 8 * 4) + i];
END
KERNEL(swizzled_elements, S)  // 4
  FOR(i, 4) x += s[4 * t + (i ^ t % 4)];
END
KERNEL(halves, __shared__ short s[4096])  // 8
  FOR(i, 8) x += s[8 * t + i];
END
KERNEL(bytes, __shared__ char s[4096])  // 1
  FOR(i, 4) x += s[4 * t + i];
END
KERNEL(aligned_bytes, __shared__ __align__(16) char s[4096])  // 16
  FOR(i, 16) s[16 * t + i] = in[i];
END
KERNEL(doubles, __shared__ double s[4096])  // 16
  FOR(i, 2) x += s[2 * t + i];
END
KERNEL(after_an_odd_array, __shared__ float u[33]; S)  // 4
  u[t] = 1; __syncthreads(); FOR(i, 4) x += s[4 * t + i]; x += u[zero];
END
KERNEL(not_unrolled, S)  // 4
#pragma unroll 1
  FOR(i, 4) x += s[4 * t + i];
END
KERNEL(small_rounds, S)  // 16
  float r[16] = {}; FOR(k, 8) { float v = s[8 * t + k]; FOR(i, 16) r[i] += v * in[16 * k + i]; } FOR(i, 16) out[i * n + t] = r[i];
END
KERNEL(large_rounds, S)  // 4
  float r[128] = {}; FOR(k, 8) { float v = s[8 * t + k]; FOR(i, 128) r[i] += v * in[128 * k + i]; } FOR(i, 128) out[i * n + t] = r[i];
END
KERNEL(large_unrolled_rounds, S)  // 16
  float r[128] = {};
#pragma unroll
  FOR(k, 8) { float v = s[8 * t + k]; FOR(i, 128) r[i] += v * in[128 * k + i]; } FOR(i, 128) out[i * n + t] = r[i];
END

int main() {
  float *out, *in;
  cudaMalloc(&out, 1 << 20);
  cudaMalloc(&in, 1 << 20);
  four_loads<<<1, 32>>>(out, in, 1000, 0);
  four_stores<<<1, 32>>>(out, in, 1000, 0);
  two_loads<<<1, 32>>>(out, in, 1000, 0);
  three_loads_of_four<<<1, 32>>>(out, in, 1000, 0);
  two_loads_of_four<<<1, 32>>>(out, in, 1000, 0);
  six_loads<<<1, 32>>>(out, in, 1000, 0);
  global_store_between<<<1, 32>>>(out, in, 1000, 0);
  shared_store_between<<<1, 32>>>(out, in, 1000, 0);
  update<<<1, 32>>>(out, in, 1000, 0);
  aligned_update<<<1, 32>>>(out, in, 1000, 0);
  barrier_between<<<1, 32>>>(out, in, 1000, 0);
  offset_is_an_argument<<<1, 32>>>(out, in, 1000, 0);
  offset_is_a_multiple<<<1, 32>>>(out, in, 1000, 0);
  pitch_is_an_argument<<<1, 32>>>(out, in, 1000, 0);
  guard_of_each<<<1, 32>>>(out, in, 1000, 0);
  guard_of_all<<<1, 32>>>(out, in, 1000, 0);
  guarded_source<<<1, 32>>>(out, in, 1000, 0);
  branch_on_the_value<<<1, 32>>>(out, in, 1000, 0);
  dynamic<<<1, 32, 16384>>>(out, in, 1000, 0);
  swizzled_vectors<<<1, 32>>>(out, in, 1000, 0);
  swizzled_elements<<<1, 32>>>(out, in, 1000, 0);
  halves<<<1, 32>>>(out, in, 1000, 0);
  bytes<<<1, 32>>>(out, in, 1000, 0);
  aligned_bytes<<<1, 32>>>(out, in, 1000, 0);
  doubles<<<1, 32>>>(out, in, 1000, 0);
  after_an_odd_array<<<1, 32>>>(out, in, 1000, 0);
  not_unrolled<<<1, 32>>>(out, in, 1000, 0);
  small_rounds<<<1, 32>>>(out, in, 1000, 0);
  large_rounds<<<1, 32>>>(out, in, 1000, 0);
  large_unrolled_rounds<<<1, 32>>>(out, in, 1000, 0);
}
KERNEL(volatile_pointer, S)  // 4
  volatile float* v = s;
  FOR(i, 4) x += v[4 * t + i];
END
KERNEL(volatile_cast, S)  // 4
  FOR(i, 4) x += ((volatile float*)s)[4 * t + i];
END
KERNEL(divided, S)  // 4
  FOR(i, 4) x += s[4 * t + i] / n;
END
KERNEL(divided_by_three, S)  // 4
  FOR(i, 4) x += s[4 * t + i] / 3;
END
KERNEL(halved, S)  // 16
  FOR(i, 4) x += s[4 * t + i] / 2;
END
KERNEL(square_roots, S)  // 4
  FOR(i, 4) x += sqrtf(s[4 * t + i]);
END
KERNEL(fast_functions, S)  // 16
  FOR(i, 4) x += __fdividef(rsqrtf(s[4 * t + i]), n);
END
KERNEL(exponentials, S)  // 16
  FOR(i, 4) x += expf(s[4 * t + i]);
END
KERNEL(sines, S)  // 4
  FOR(i, 4) x += sinf(s[4 * t + i]);
END
KERNEL(logarithms, S)  // 16
  FOR(i, 4) x += logf(s[4 * t + i]) + tanhf(x);
END
KERNEL(powers, S)  // 16
  FOR(i, 4) x += powf(s[4 * t + i], n);
END
// Last, since no brace shows where this `s` goes out of scope.
KERNEL(volatile_array, volatile S)  // 4
  FOR(i, 4) x += s[4 * t + i];
END
