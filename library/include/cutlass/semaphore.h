namespace cutlass {
struct Semaphore {
  int* lock;
  bool wait_thread;
  int state = -1;
  Semaphore(int* word, int thread) : lock(word), wait_thread(thread <= 0) {}
  void fetch() {
    if (wait_thread) asm("ld.acquire.gpu.global.b32 %0, [%1];" : "=r"(state) : "l"(lock));
  }
  int get_state() const { return state; }
  void wait(int status = 0) {
    while (wait_thread && state != status) fetch();
    __syncthreads();
  }
  void release(int status = 0) {
    __syncthreads();
    if (wait_thread) asm("st.release.gpu.global.b32 [%0], %1;" ::"l"(lock), "r"(status));
  }
};
}  // namespace cutlass
