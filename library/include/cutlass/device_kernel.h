namespace cutlass {
template <class Operator> __global__ void Kernel(typename Operator::Params params) {
  extern __shared__ int shared_storage[];
  Operator op;
  op(params, *(typename Operator::SharedStorage*)shared_storage);
}
template <class Operator> __global__ void device_kernel(typename Operator::Params const params) {
  extern __shared__ char smem[];
  Operator op;
  op(params, smem);
}
}  // namespace cutlass
