import { type Plan, tileCounts } from '../plan.ts';
import { type Operands, packed, randomOperands } from '../reference.ts';
import { BINDINGS, type Shader } from '../wgsl/shader.ts';

/** Work that is queued at once should take about this long, so that it can be stopped and no watchdog ends it. */
const SLICE_MS = 200;
/** Browsers round timestamps to 100 µs, so short runs are timed together until a pass takes this many milliseconds. */
const LEAST_PASS_MS = 5;
const MOST_TOGETHER = 1024;
/** The most that the `registers` buffer may take. */
const REGISTER_BYTES = 2 ** 25;
/** Uniform bindings start at multiples of this. */
const LAUNCH_PITCH = 256;

export interface Control {
  readonly signal?: AbortSignal;
  /** Called with the fraction of the blocks that are done. */
  readonly progress?: (fraction: number) => void;
}

/** Up to `runs` runs, as far as `budget` milliseconds allow, after `warmUp` milliseconds of the same. */
export interface Timing {
  readonly runs: number;
  readonly budget: number;
  readonly warmUp: number;
}

export interface Outcome {
  readonly c: Float32Array;
  readonly record?: Int32Array;
  /** The median of `runs` runs. */
  readonly milliseconds: number;
  readonly runs: number;
  readonly clock: 'timestamps' | 'wall';
}

export function compile(device: GPUDevice, { code }: Shader): Promise<GPUComputePipeline> {
  return device.createComputePipelineAsync({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
}

/** One problem's operands on a device. Plans that differ only in their tiling can share it. */
export class Workload {
  readonly operands: Operands;
  private readonly inputs: Readonly<Record<'a' | 'b' | 'c', GPUBuffer>>;
  private readonly firstC: ArrayBuffer;

  constructor(
    private readonly device: GPUDevice,
    plan: Plan,
  ) {
    const { a, b, c } = (this.operands = randomOperands(plan));
    this.firstC = packed(c, 'f32');
    if (plan.beta === 0) new Float32Array(this.firstC).fill(NaN);
    this.inputs = { a: this.storage(packed(a)), b: this.storage(packed(b)), c: this.storage(this.firstC.byteLength) };
  }

  destroy(): void {
    for (const buffer of Object.values(this.inputs)) buffer.destroy();
  }

  /** Runs once for the result, and then again for the time alone. */
  async run(
    plan: Plan,
    shader: Shader,
    pipeline: GPUComputePipeline,
    options: Control & Timing & { readonly watched: number },
  ): Promise<Outcome> {
    const { device } = this;
    const blocks = tileCounts(plan)[0] * tileCounts(plan)[1];
    const most = Math.min(
      blocks,
      device.limits.maxComputeWorkgroupsPerDimension,
      Math.ceil(REGISTER_BYTES / (shader.registerBytes ?? 0)),
    );
    const own = {
      launch: device.createBuffer({ size: LAUNCH_PITCH, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST }),
      ...(shader.registerBytes ? { registers: this.storage(most * shader.registerBytes) } : {}),
      ...(shader.recordWords ? { record: this.storage(new Int32Array(shader.recordWords).fill(-1).buffer) } : {}),
    };
    const entries = Object.entries({ ...this.inputs, ...own }).map(([name, buffer]) => ({
      binding: BINDINGS[name as keyof typeof BINDINGS],
      resource: { buffer },
    }));
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    const dispatch = (first: number, count: number, repeats: number, together = 1): Promise<number[]> => {
      options.signal?.throwIfAborted();
      device.queue.writeBuffer(own.launch, 0, Uint32Array.of(first, options.watched));
      return this.timed(repeats, (pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        for (let i = 0; i < together; i++) pass.dispatchWorkgroups(count);
      });
    };
    try {
      device.queue.writeBuffer(this.inputs.c, 0, this.firstC);
      let [total, perBlock] = [0, Infinity];
      for (let done = 0, count = 1; done < blocks;) {
        const [time] = await dispatch(done, count, 1);
        [done, total, perBlock] = [done + count, total + time, Math.min(perBlock, time / count)];
        options.progress?.(done / blocks);
        count = Math.min(most, blocks - done, Math.ceil(count * Math.min(32, Math.max(1, SLICE_MS / time))));
      }
      const c = new Float32Array(await this.read(this.inputs.c));
      const record = own.record && new Int32Array(await this.read(own.record));
      const runs = most === blocks ? Math.min(options.runs, Math.floor(options.budget / (perBlock * blocks))) : 0;
      // An idle GPU lowers its clock, and takes a while under load to raise it again.
      for (const start = performance.now(); runs > 1 && performance.now() - start < options.warmUp;)
        await dispatch(0, blocks, runs);
      let together = 1;
      while (runs > 1 && together < MOST_TOGETHER && (await dispatch(0, blocks, 1, together))[0] < LEAST_PASS_MS)
        together *= 2;
      const times = runs > 0 ? (await dispatch(0, blocks, runs, together)).map((time) => time / together) : [total];
      const clock = device.features.has('timestamp-query') ? 'timestamps' : 'wall';
      return { c, record, milliseconds: times.toSorted((x, y) => x - y)[times.length >> 1], runs: times.length, clock };
    } finally {
      for (const buffer of Object.values(own)) buffer.destroy();
    }
  }

  private storage(contents: ArrayBuffer | number): GPUBuffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = this.device.createBuffer({
      size: typeof contents === 'number' ? contents : contents.byteLength,
      usage,
    });
    if (typeof contents !== 'number') this.device.queue.writeBuffer(buffer, 0, contents);
    return buffer;
  }

  private async read(source: GPUBuffer): Promise<ArrayBuffer> {
    const { device } = this;
    const copy = device.createBuffer({ size: source.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(source, 0, copy, 0, source.size);
    device.queue.submit([encoder.finish()]);
    try {
      await copy.mapAsync(GPUMapMode.READ);
      return copy.getMappedRange().slice(0);
    } finally {
      copy.destroy();
    }
  }

  /** The milliseconds of each of `repeats` passes. With no timestamps, each gets an equal share of the wall time. */
  private async timed(repeats: number, encode: (pass: GPUComputePassEncoder) => void): Promise<number[]> {
    const { device } = this;
    const querySet = device.features.has('timestamp-query')
      ? device.createQuerySet({ type: 'timestamp', count: 2 * repeats })
      : undefined;
    const encoder = device.createCommandEncoder();
    for (let i = 0; i < repeats; i++) {
      const pass = encoder.beginComputePass(
        querySet
          ? { timestampWrites: { querySet, beginningOfPassWriteIndex: 2 * i, endOfPassWriteIndex: 2 * i + 1 } }
          : {},
      );
      encode(pass);
      pass.end();
    }
    if (!querySet) {
      await device.queue.onSubmittedWorkDone();
      const start = performance.now();
      device.queue.submit([encoder.finish()]);
      await device.queue.onSubmittedWorkDone();
      return Array<number>(repeats).fill((performance.now() - start) / repeats);
    }
    const stamps = device.createBuffer({
      size: 16 * repeats,
      usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
    });
    encoder.resolveQuerySet(querySet, 0, 2 * repeats, stamps, 0);
    device.queue.submit([encoder.finish()]);
    const nanoseconds = new BigInt64Array(await this.read(stamps));
    stamps.destroy();
    querySet.destroy();
    return Array.from({ length: repeats }, (_time, i) =>
      Math.max(0, Number(nanoseconds[2 * i + 1] - nanoseconds[2 * i]) / 1e6),
    );
  }
}
