import { spawn } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { type JobContext, JobError } from '../machine/job.ts';

/** Every process of a job inherits this, with the job's id. */
const MARK = 'CUTESCOPE_JOB';

const MOST_KEPT_CHARACTERS = 256 * 2 ** 20;

/** How long the output may stay open after the program has ended, held by a child that it left behind. */
const LINGER = 2000;

export interface Exit {
  readonly exitCode: number | null;
  readonly signal?: string;
  readonly stdout: string;
  readonly stderr: string;
}

export interface ProcessOptions {
  /** Also sends the output to the job's followers as it comes. */
  readonly streams?: boolean;
  /** The default is the job's folder. */
  readonly folder?: string;
  readonly env?: Readonly<Record<string, string>>;
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** Finds, on Linux, the processes that left the job's process groups. */
export function killStrays(id: string): void {
  if (process.platform !== 'linux') return;
  const isMarked = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0').includes(`${MARK}=${id}`);
    } catch {
      return false;
    }
  };
  for (const pid of readdirSync('/proc')) if (/^\d+$/.test(pid) && isMarked(pid)) kill(Number(pid));
}

/** Runs a program with no shell, as a process group of its own, which is killed when it ends or the job does. */
export function runProcess(
  job: JobContext,
  program: string,
  args: readonly string[],
  { streams = false, folder = job.folder, env }: ProcessOptions = {},
): Promise<Exit> {
  job.signal.throwIfAborted();
  const pinned = job.tools.gpu?.pinned;
  const child = spawn(program, args, {
    cwd: folder,
    env: {
      ...process.env,
      ...(pinned && { CUDA_VISIBLE_DEVICES: pinned }),
      ...env,
      TMPDIR: folder,
      LC_ALL: 'C',
      [MARK]: job.id,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
  });
  const killGroup = (): void => void (child.pid && kill(process.platform === 'win32' ? child.pid : -child.pid));
  const kept = { stdout: '', stderr: '' };
  let failure: Error | undefined;
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      if (streams) job.write(stream, text);
      if (kept[stream].length < MOST_KEPT_CHARACTERS) kept[stream] += text;
      else {
        failure ??= new JobError(
          `${basename(program)} printed more than ${MOST_KEPT_CHARACTERS / 2 ** 20} MB, and was stopped.`,
        );
        killGroup();
      }
    });
  job.signal.addEventListener('abort', killGroup);
  child.on('error', (error) => (failure = new JobError(`${program} could not be started: ${error.message}`)));
  child.on('exit', () => {
    killGroup();
    setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), LINGER).unref();
  });
  return new Promise((resolve, reject) => {
    child.on('close', (exitCode, signal) => {
      job.signal.removeEventListener('abort', killGroup);
      if (job.signal.aborted || failure) reject(job.signal.reason ?? failure);
      else resolve({ exitCode, signal: signal ?? undefined, ...kept });
    });
  });
}

/** Such as "exit status 3". */
export function endingOf({ exitCode, signal }: Pick<Exit, 'exitCode' | 'signal'>): string {
  return signal ? `signal ${signal}` : `exit status ${exitCode}`;
}

/** The output of a program that must succeed. */
export async function outputOf(
  job: JobContext,
  program: string,
  args: readonly string[],
  options?: ProcessOptions,
): Promise<string> {
  const exit = await runProcess(job, program, args, options);
  if (exit.exitCode === 0) return exit.stdout;
  const said = (exit.stderr.trim() || exit.stdout.trim()).slice(-2000);
  throw new JobError(said || `${basename(program)} ended with ${endingOf(exit)}.`);
}
