using __mbarrier_t = uint64_t;
using __mbarrier_token_t = uint64_t;
void __mbarrier_inval(uint64_t*) {}
bool __mbarrier_test_wait(uint64_t* barrier, uint64_t token) { return __mbarrier_try_wait(barrier, token); }
bool __mbarrier_test_wait_parity(uint64_t* barrier, bool parity) { return __mbarrier_try_wait(barrier, parity); }
bool __mbarrier_try_wait_parity(uint64_t* barrier, bool parity, unsigned) { return __mbarrier_try_wait(barrier, parity); }
