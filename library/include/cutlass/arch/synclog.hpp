// Without CUTLASS_ENABLE_SYNCLOG these do nothing.
namespace cutlass::arch {
void synclog_setup() {}
void synclog_print() {}
void synclog_emit_named_barrier_arrive(uint32_t line, uint32_t threads, uint32_t barrier) {}
void synclog_emit_named_barrier_arrive_and_wait(uint32_t line, uint32_t threads, uint32_t barrier) {}
}  // namespace cutlass::arch
