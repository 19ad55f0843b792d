namespace cute {
dim3 cluster_shape() { return dim3(__cluster_extent(0), __cluster_extent(1), __cluster_extent(2)); }
dim3 block_id_in_cluster() {
  dim3 n = cluster_shape();
  return dim3(blockIdx.x % n.x, blockIdx.y % n.y, blockIdx.z % n.z);
}
dim3 cluster_id_in_grid() {
  dim3 n = cluster_shape();
  return dim3(blockIdx.x / n.x, blockIdx.y / n.y, blockIdx.z / n.z);
}
dim3 cluster_grid_dims() {
  dim3 n = cluster_shape();
  return dim3(gridDim.x / n.x, gridDim.y / n.y, gridDim.z / n.z);
}
uint32_t block_rank_in_cluster() { return __cluster_rank(); }
void cluster_arrive() { __cluster_barrier_arrive(); }
void cluster_arrive_relaxed() { __cluster_barrier_arrive(); }
void cluster_wait() { __cluster_barrier_wait(); }
void cluster_sync() {
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
}
}  // namespace cute
