#include "mma.cuh"

__global__ void k() {
  MMA("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16", "{%0,%1}, {%4,%5}, {%8}, {%0,%1}", f16, f16, f16, 0)
  MMA("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", f16, f16, f32, 0)
  MMA("mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32", "{%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}", bf16, bf16, f32, 0)
  MMA("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", bf16, bf16, f32, 0)
  MMA("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32", "{%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}", f32, f32, f32, 0)
  MMA("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", f32, f32, f32, 0)
  MMA("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32", "{%0,%1}, {%4}, {%8}, {%0,%1}", any, any, any, 0)
  MMA("mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", any, any, any, 0)
  MMA("mma.sync.aligned.m16n8k64.row.col.s32.s4.u4.s32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", any, any, any, 0)
  MMA("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", e4m3, e5m2, f32, 0)
  MMA("mma.sync.aligned.m16n8k32.row.col.satfinite.s32.s8.s8.s32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", any, any, any, 0)
  MMA("mma.sync.aligned.m16n8k128.row.col.s32.b1.b1.s32.and.popc", "{%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}", any, any, any, 0)
  MMA("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.xor.popc", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", any, any, any, 0)
  double x = 1, y = 2;
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};" : "+d"(x), "+d"(y) : "d"(double(small(threadIdx.x))), "d"(double(small(threadIdx.x + 32))));
  show("f64", int(100 * x + y));
}

int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }
