#include "mma.cuh"

__global__ void k() {
  uint32_t kept = operand(20, 4, {0x4, 0x9, 0xc, 0xe}), wide = operand(21, 4, {0x4, 0xe, 0xe, 0x4});
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", "{%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 0", f16, f16, f32, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16", "{%0,%1}, {%4,%5}, {%8,%9}, {%0,%1}, %12, 3", f16, f16, f16, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 1", f16, f16, f32, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.bf16.bf16.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0", bf16, bf16, f32, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", "{%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 2", f32, f32, f32, wide)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f32.tf32.tf32.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 1", f32, f32, f32, wide)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32", "{%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 1", any, any, any, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.s32.s8.s8.s32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0", any, any, any, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.s32.s4.s4.s32", "{%0,%1,%2,%3}, {%4,%5}, {%8,%9}, {%0,%1,%2,%3}, %12, 1", any, any, any, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k128.row.col.s32.u4.s4.s32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0", any, any, any, kept)
  MMA("mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.f32.e4m3.e4m3.f32", "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0", e4m3, e4m3, f32, kept)
}

int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }
