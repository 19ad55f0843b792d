import { ask, findProgram } from './programs.ts';

export interface Gpu {
  readonly name: string;
  /** The compute capability, such as 90. */
  readonly cc: number;
  readonly driver: string;
  /** Set if CUDA could not be asked which GPU it takes. Jobs then see only this one. */
  readonly pinned?: string;
}

interface Listed extends Gpu {
  readonly uuid: string;
}

/** Prints the UUID of CUDA's device 0. This form of the call gives a MIG device's GPU. */
const DEVICE_QUERY = `
import ctypes, os, uuid
cuda = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
device, data = ctypes.c_int(), ctypes.create_string_buffer(16)
if not (cuda.cuInit(0) or cuda.cuDeviceGet(ctypes.byref(device), 0) or cuda.cuDeviceGetUuid(data, device)):
    print("GPU-%s" % uuid.UUID(bytes=data.raw))`;

/** `nvidia-smi -L` lists a GPU's MIG devices below it. Older drivers name one `MIG-GPU-uuid/instance/instance`. */
function migDevice(listing: string, visible: string, gpus: readonly Listed[]): Gpu | undefined {
  const part = listing.split(/^(?=GPU )/m).find((each) => each.includes(`UUID: ${visible}`));
  const gpu = gpus.find(({ uuid }) => part?.includes(uuid) ?? visible.startsWith(`MIG-${uuid}/`));
  const line = part?.split('\n').find((each) => each.includes(`UUID: ${visible}`));
  return gpu && { ...gpu, name: `${gpu.name} ${/MIG \S+/.exec(line ?? '')?.[0] ?? 'MIG'}` };
}

/** The GPU that a program gets as device 0. nvidia-smi counts along the PCI bus, and CUDA by default from the fastest. */
export async function findGpu(python: string | undefined): Promise<Gpu | undefined> {
  const { CUDA_VISIBLE_DEVICES = '0', CUDA_DEVICE_ORDER } = process.env;
  const visible = CUDA_VISIBLE_DEVICES.split(',')[0].trim();
  const smi = findProgram(['nvidia-smi'], ['/usr/local/nvidia/bin', '/usr/lib/wsl/lib']);
  const listed = await ask(smi, ['--query-gpu=index,uuid,compute_cap,driver_version,name', '--format=csv,noheader']);
  const gpus = (listed ?? '').split('\n').flatMap((row): Listed[] => {
    const [, uuid, cc, driver, ...name] = row.split(',').map((field) => field.trim());
    return Number(cc) > 0 ? [{ uuid, cc: Math.round(Number(cc) * 10), driver, name: name.join(', ') }] : [];
  });
  if (visible.startsWith('MIG-')) return migDevice((await ask(smi, ['-L'])) ?? '', visible, gpus);
  if (!/^\d+$/.test(visible)) return gpus.find(({ uuid }) => visible !== '' && uuid.startsWith(visible));
  if (CUDA_DEVICE_ORDER === 'PCI_BUS_ID' || gpus.every(({ name }) => name === gpus[0].name))
    return gpus.at(Number(visible));

  const first = (await ask(python, ['-I', '-c', DEVICE_QUERY]))?.trim();
  const likely = gpus.toSorted((a, b) => b.cc - a.cc).at(Number(visible));
  return gpus.find(({ uuid }) => uuid === first) ?? (likely && { ...likely, pinned: likely.uuid });
}
