int cudaGetDeviceProperties(cudaDeviceProp* props, int device) { return *props = cudaDeviceProp{}, 0; }
int cudaDeviceGetAttribute(int* value, char const* attribute, int device) {
  return *value = __device_fact(attribute), 0;
}
int cudaGetDevice(int* device) { return *device = 0; }
int cudaGetDeviceCount(int* count) { return *count = 1, 0; }
char const* __describe(int status, bool byName) {
#define __STATUS(name, text) \
  if (status == name) return byName ? #name : text
  __STATUS(cudaSuccess, "no error");
  __STATUS(cudaErrorInvalidValue, "invalid argument");
  __STATUS(cudaErrorMemoryAllocation, "out of memory");
  __STATUS(cudaErrorInvalidConfiguration, "invalid configuration argument");
  __STATUS(cudaErrorInvalidPitchValue, "invalid pitch argument");
  __STATUS(cudaErrorNoDevice, "no CUDA-capable device is detected");
  __STATUS(cudaErrorInvalidDevice, "invalid device ordinal");
  __STATUS(cudaErrorNotReady, "device not ready");
  __STATUS(cudaErrorIllegalAddress, "an illegal memory access was encountered");
  __STATUS(cudaErrorLaunchOutOfResources, "too many resources requested for launch");
  __STATUS(cudaErrorAssert, "device-side assert triggered");
  __STATUS(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch");
  __STATUS(cudaErrorNotSupported, "operation not supported");
  __STATUS(cudaErrorInvalidClusterSize, "a kernel launch error has occurred due to cluster misconfiguration");
  __STATUS(cudaErrorUnknown, "unknown error");
  return __unknown("the text of this status is not modelled");
}
char const* cudaGetErrorString(int status) { return __describe(status, false); }
char const* cudaGetErrorName(int status) { return __describe(status, true); }
int cudaRuntimeGetVersion(int* version) { return *version = CUDART_VERSION, 0; }

int cudaStreamCreateWithFlags(int* stream, unsigned flags) { return __create_stream(*stream = __new_handle(), flags); }
int cudaStreamCreate(int* stream, unsigned flags = 0) { return cudaStreamCreateWithFlags(stream, flags); }
int cudaStreamCreateWithPriority(int* stream, unsigned flags, int) { return cudaStreamCreateWithFlags(stream, flags); }
int cudaEventCreate(int* event, auto...) { return *event = __new_handle(), 0; }
int cudaEventCreateWithFlags(int* event, auto...) { return cudaEventCreate(event); }
int cudaEventRecord(int event, int stream = 0) {
  return __read_clock(), __join_capture(event, stream), __record_event(event, stream);
}
int cudaEventRecordWithFlags(int event, int stream = 0, auto...) { return cudaEventRecord(event, stream); }
int cudaStreamWaitEvent(int stream, int event, auto...) {
  return __join_capture(stream, event), __hold_stream(stream, event);
}
int cudaEventElapsedTime(float* milliseconds, int start, int end) { return *milliseconds = __read_clock(), 0; }
// It may set a flag that the host waits for.
int cudaLaunchHostFunc(int stream, auto function, void* data) {
  __enqueue(stream, "the host function", [=] { function(data); });
  return __is_captured(stream) ? 0 : cudaStreamSynchronize(stream);
}

int cudaHostGetDevicePointer(void** device, void* host, auto) { return *device = host, 0; }
int cudaGetSymbolAddress(void** pointer, auto& symbol) { return *pointer = &symbol, 0; }
int cudaGetSymbolSize(size_t* bytes, auto& symbol) { return *bytes = sizeof symbol, 0; }
int cudaMallocPitch(auto pointer, size_t* pitch, size_t bytes, size_t rows) {
  *pitch = (bytes + 511) / 512 * 512;
  return cudaMalloc(pointer, *pitch * rows);
}
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
cudaPitchedPtr make_cudaPitchedPtr(void* ptr, size_t pitch, size_t x, size_t y) { return {ptr, pitch, x, y}; }
int cudaMalloc3D(cudaPitchedPtr* p, cudaExtent extent) {
  p->xsize = extent.width, p->ysize = extent.height;
  return cudaMallocPitch(&p->ptr, &p->pitch, extent.width, extent.height * extent.depth);
}
char* __slice(cudaPitchedPtr p, cudaPos at, size_t z) {
  return (char*)p.ptr + ((at.z + z) * p.ysize + at.y) * p.pitch + at.x;
}
int cudaMemcpy3D(cudaMemcpy3DParms const* p) {
  if (!p->srcPtr.ptr || !p->dstPtr.ptr) return cudaMemcpyFromArray(p->dstPtr.ptr);
  for (size_t z = 0; z < p->extent.depth; ++z)
    cudaMemcpy2D(__slice(p->dstPtr, p->dstPos, z), p->dstPtr.pitch, __slice(p->srcPtr, p->srcPos, z), p->srcPtr.pitch,
                 p->extent.width, p->extent.height);
  return 0;
}
int cudaMemcpyAsync(void* to, void const* from, size_t bytes, int kind = cudaMemcpyDefault, int stream = 0) {
  return __enqueue(stream, "the copy", [=] { cudaMemcpy(to, from, bytes, kind); });
}
int cudaMemcpy3DAsync(cudaMemcpy3DParms const* given, int stream = 0) {
  cudaMemcpy3DParms copy = *given;
  return __enqueue(stream, "the copy", [=] { cudaMemcpy3D(&copy); });
}
int cudaMemcpyPeerAsync(void* to, int, void const* from, int, size_t bytes, int stream = 0) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}
int cudaMemcpyPeer(void* to, int, void const* from, int, size_t bytes) { return cudaMemcpy(to, from, bytes); }
int cudaMemcpy2DAsync(void* to, size_t toPitch, void const* from, size_t fromPitch, size_t bytes, size_t rows, int kind,
                      int stream = 0) {
  return __enqueue(stream, "the copy", [=] { cudaMemcpy2D(to, toPitch, from, fromPitch, bytes, rows); });
}
int cudaMemsetAsync(void* to, int byte, size_t bytes, int stream = 0) {
  return __enqueue(stream, "the fill", [=] { cudaMemset(to, byte, bytes); });
}
int cudaMemset2DAsync(void* to, size_t pitch, int byte, size_t bytes, size_t rows, int stream = 0) {
  return __enqueue(stream, "the fill", [=] { cudaMemset2D(to, pitch, byte, bytes, rows); });
}
int cudaMemcpyToSymbol(auto& symbol, void const* from, size_t bytes, size_t offset = 0, int kind = 0) {
  return cudaMemcpy((char*)&symbol + offset, from, bytes);
}
int cudaMemcpyFromSymbol(void* to, auto& symbol, size_t bytes, size_t offset = 0, int kind = 0) {
  return cudaMemcpy(to, (char*)&symbol + offset, bytes);
}
int cudaMemcpyToSymbolAsync(auto& symbol, void const* from, size_t bytes, size_t offset = 0, auto... rest) {
  return cudaMemcpyAsync((char*)&symbol + offset, from, bytes, rest...);
}
int cudaMemcpyFromSymbolAsync(void* to, auto& symbol, size_t bytes, size_t offset = 0, auto... rest) {
  return cudaMemcpyAsync(to, (char*)&symbol + offset, bytes, rest...);
}

int cudaStreamBeginCapture(int stream, auto...) { return __begin_capture(stream, __new_handle()), 0; }
int cudaStreamEndCapture(int stream, int* graph) { return *graph = __end_capture(stream), 0; }
int cudaStreamIsCapturing(int stream, cudaStreamCaptureStatus* status) {
  return *status = cudaStreamCaptureStatus(__is_captured(stream)), 0;
}
int cudaGraphCreate(int* graph, auto...) { return *graph = __new_handle(), __append_graph(*graph, 0), 0; }
int cudaGraphClone(int* clone, int graph) { return *clone = __new_handle(), __append_graph(*clone, graph), 0; }
int cudaGraphInstantiate(int* exec, int graph, auto...) { return cudaGraphClone(exec, graph); }
int cudaGraphInstantiateWithFlags(int* exec, int graph, auto...) { return cudaGraphClone(exec, graph); }
// A node is what one call puts into a stream of its own.
int __add_node(int* node, int graph, int const* earlier, size_t count, auto enqueue) {
  int own = __new_handle();
  for (size_t i = 0; i < count; ++i) __add_edge(graph, own, earlier[i]);
  __begin_capture(own, graph);
  enqueue(*node = own);
  return __end_capture(own), 0;
}
int cudaGraphAddEmptyNode(int* node, int graph, int const* earlier, size_t count) {
  return __add_node(node, graph, earlier, count, [](int) {});
}
int cudaGraphAddKernelNode(int* node, int graph, int const* earlier, size_t count, cudaKernelNodeParams const* p) {
  return __add_node(node, graph, earlier, count, [&](int stream) {
    cudaLaunchKernel(p->func, p->gridDim, p->blockDim, p->kernelParams, p->sharedMemBytes, stream);
  });
}
int cudaGraphAddMemcpyNode1D(int* node, int graph, int const* earlier, size_t count, void* to, void const* from, size_t bytes, int kind) {
  return __add_node(node, graph, earlier, count, [&](int stream) { cudaMemcpyAsync(to, from, bytes, kind, stream); });
}
int cudaGraphAddMemcpyNode(int* node, int graph, int const* earlier, size_t count, cudaMemcpy3DParms const* p) {
  return __add_node(node, graph, earlier, count, [&](int stream) { cudaMemcpy3DAsync(p, stream); });
}
int cudaGraphAddMemsetNode(int* node, int graph, int const* earlier, size_t count, cudaMemsetParams const* given) {
  cudaMemsetParams p = *given;
  auto fill = [=] {
    for (size_t row = 0; row < p.height; ++row) {
      char* start = (char*)p.dst + row * p.pitch;
      if (p.elementSize == 4) __fill((unsigned*)start, p.width, p.value);
      if (p.elementSize == 2) __fill((unsigned short*)start, p.width, (unsigned short)p.value);
      if (p.elementSize == 1) cudaMemset(start, p.value, p.width);
    }
  };
  return __add_node(node, graph, earlier, count, [&](int stream) { __enqueue(stream, "the fill", fill); });
}
int cudaGraphAddHostNode(int* node, int graph, int const* earlier, size_t count, cudaHostNodeParams const* p) {
  return __add_node(node, graph, earlier, count, [&](int stream) { cudaLaunchHostFunc(stream, p->fn, p->userData); });
}
int cudaGraphAddChildGraphNode(int* node, int graph, int const* earlier, size_t count, int child) {
  int copy;
  cudaGraphClone(&copy, child);
  return __add_node(node, graph, earlier, count, [&](int stream) { cudaGraphLaunch(copy, stream); });
}

uint3 __cluster_of(cudaLaunchConfig_t const* config) {
  uint3 cluster = {1, 1, 1};
  for (unsigned i = 0; i < config->numAttrs; ++i)
    if (config->attrs[i].id == cudaLaunchAttributeClusterDimension) cluster = config->attrs[i].val.clusterDim;
  return cluster;
}
int cudaLaunchKernelExC(cudaLaunchConfig_t const* config, auto kernel, void** args) {
  return cudaLaunchKernel(kernel, config->gridDim, config->blockDim, args, config->dynamicSmemBytes, config->stream,
                          __cluster_of(config));
}
int cudaLaunchKernelEx(cudaLaunchConfig_t const* config, auto kernel, auto... args) {
  kernel<<<config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream, __cluster_of(config)>>>(
      args...);
  return __launch_status();
}

// One block on each multiprocessor, as a persistent kernel has it.
int cudaOccupancyMaxActiveClusters(int* clusters, auto kernel, cudaLaunchConfig_t const* config) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  dim3 cluster = __cluster_of(config);
  *clusters = multiprocessors / (cluster.x * cluster.y * cluster.z);
  return cudaSuccess;
}

// For a kernel that neither its registers nor its static shared memory hold back.
int cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, auto kernel, int threads, size_t sharedBytes, auto...) {
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  int byMemory = gpu.sharedMemPerMultiprocessor / max(size_t(1), sharedBytes + gpu.reservedSharedMemPerBlock);
  int byThreads = gpu.maxThreadsPerMultiProcessor / ((threads + 31) / 32 * 32);
  *blocks = min(gpu.maxBlocksPerMultiProcessor, min(byMemory, byThreads));
  return cudaSuccess;
}
int cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, auto kernel, auto... rest) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, rest...);
}
int cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, auto kernel, size_t sharedBytes = 0, int limit = 0) {
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  int largest = gpu.maxThreadsPerMultiProcessor % 1024 ? gpu.maxThreadsPerMultiProcessor / 2 : 1024;
  *threads = limit ? min(limit, largest) : largest;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, sharedBytes);
  *blocks *= gpu.multiProcessorCount;
  return cudaSuccess;
}
