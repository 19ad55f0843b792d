import { insertBefore, replace } from '../../analysis/fix/edits.ts';
import type { Edit } from '../../analysis/fix/fix.ts';
import { walk } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import type { Launcher } from '../program/harness.ts';
import type { Program } from '../program/program.ts';

// With no GPU, a kernel is compiled as plain C++ and called for the one thread that is verified. CuTe's layouts and
// partitions are the same code on the host, and its device instructions do nothing there.

export const STAND_IN_PRELUDE = String.raw`
#define CUTESCOPE_STAND_IN
#include <algorithm>
#include <cmath>
#include <cstring>
#include <cuda_runtime.h>
#undef __launch_bounds__
#define __launch_bounds__(...)
#undef __cluster_dims__
#define __cluster_dims__(...)
#undef __shared__
#define __shared__
inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;
constexpr int warpSize = 32;
inline void __syncthreads() {}
inline void __syncwarp(unsigned = 0) {}
inline void __threadfence() {}
inline size_t __cvta_generic_to_shared(void const* pointer) { return size_t(pointer); }
template <class T> T __ldg(T const* pointer) { return *pointer; }
template <class Kernel> cudaError_t cutescope_set_attribute(Kernel, cudaFuncAttribute, int) { return cudaSuccess; }
#define cudaFuncSetAttribute cutescope_set_attribute

extern "C" {
cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  char* block = static_cast<char*>(std::calloc(bytes + 1024, 1));
  *pointer = block + -size_t(block) % 1024;
  return block ? cudaSuccess : cudaErrorMemoryAllocation;
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaMemcpy(void* to, void const* from, size_t bytes, cudaMemcpyKind) { std::memmove(to, from, bytes); return cudaSuccess; }
cudaError_t cudaMemset(void* to, int value, size_t bytes) { std::memset(to, value, bytes); return cudaSuccess; }
cudaError_t cudaFree(void*) { return cudaSuccess; }
cudaError_t cudaFreeHost(void*) { return cudaSuccess; }
cudaError_t cudaSetDevice(int) { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
char const* cudaGetErrorString(cudaError_t) { return "no error"; }
char const* cudaGetErrorName(cudaError_t) { return "cudaSuccess"; }
cudaError_t cudaEventCreate(cudaEvent_t*) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t, cudaEvent_t) { *milliseconds = 1; return cudaSuccess; }
}

namespace cutescope {
template <class Call>
auto launcher(Call call, dim3 grid, dim3 block, size_t = 0, cudaStream_t = 0) {
  return [=](auto... args) {
    if (kThread >= block.x * block.y * block.z || kBlockX >= grid.x || kBlockY >= grid.y || kBlockZ >= grid.z) return;
    gridDim = grid;
    blockDim = block;
    blockIdx = {kBlockX, kBlockY, kBlockZ};
    threadIdx = {kThread % block.x, kThread / block.x % block.y, kThread / block.x / block.y};
    stands_in = true;
    call(args...);
    stands_in = false;
  };
}
}`;

const [OPENING, CALLING] = ['::cutescope::launcher([&](auto... cutescope_args) { ', '(cutescope_args...); }, '];

export const standInLauncher: Launcher = (kernel, configuration, args) =>
  `${OPENING}${kernel}${CALLING}${configuration})(${args})`;

/** The place of `length` characters, `index` into the text of a span. */
function within(span: Span, text: string, index: number, length: number): Span {
  const lines = text.slice(0, index).split('\n');
  const line = span.line + lines.length - 1;
  const column = (lines.length > 1 ? 1 : span.column) + lines[lines.length - 1].length;
  return { file: span.file, line, column, endLine: line, endColumn: column + length };
}

/** Takes out what only nvcc reads. With `emptiesKernels`, all device functions are left with no body. */
export function standInEdits(
  { body, excerpts }: Program,
  emptiesKernels: boolean,
): { edits: Edit[]; isKept(span: Span): boolean } {
  const edits: Edit[] = [];
  const removed: Span[] = [];
  const remove = (span: Span, rest: string): false => {
    removed.push(span);
    edits.push(replace(span, rest + '\n'.repeat(span.endLine - span.line)));
    return false;
  };
  walk(body, (node) => {
    if (node.kind === 'function' && node.body && emptiesKernels) {
      const isDevice = node.specifiers.some((word) => word === '__global__' || word === '__device__');
      if (isDevice && !node.specifiers.includes('__host__')) return remove(node.body.span, '{}');
    }
    if (node.kind === 'asm' && /^(__)?asm/.test(excerpts.of(node.span))) return remove(node.span, '(void)0');
    const isDynamicArray =
      node.kind === 'variable' && node.specifiers.includes('extern') && node.specifiers.includes('__shared__');
    if (node.kind !== 'launch' && !isDynamicArray) return true;
    const text = excerpts.of(node.span);
    const change = (pattern: RegExp, to: string): void => {
      const found = pattern.exec(text);
      if (found) edits.push(replace(within(node.span, text, found.index, found[0].length), to));
    };
    if (isDynamicArray) {
      change(/\bextern\b/, 'static');
      change(/\[[ \t]*\]/, '[(1 << 18)]');
    } else if (text.includes('<<<')) {
      edits.push(insertBefore(node.span, OPENING));
      change(/<<</, CALLING);
      change(/>>>(?=\s*\()/, ')');
    }
    return true;
  });
  return { edits, isKept: (span) => !removed.some((outer) => encloses(outer, span)) };
}
