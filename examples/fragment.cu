// A few lines out of a kernel are enough. What they lack, here the pointer
// and the number of threads, is assumed and listed under Inputs.
Tensor sA = make_tensor(make_smem_ptr(smem), Layout<Shape<_16, _16>>{});

// Threads in an 8x4 grid, repeated over the tile: each takes
// one element of every repeat.
auto threads = Layout<Shape<_8, _4>>{};
Tensor tAsA = local_partition(sA, threads, threadIdx.x);

// Compare: each thread takes one solid 2x4 block.
Tensor block = local_tile(sA, Shape<_2, _4>{}, threadIdx.x);
