import type { Include } from '../machine/include.ts';
import type { Results } from '../protocol/replies.ts';
import type { JobKind, Requests } from '../protocol/requests.ts';
import { gemmJob } from './gemm/gemm.ts';
import { measureJob } from './measure/measure.ts';
import { probeJob } from './probe/probe.ts';
import { readProgram } from './program/program.ts';
import type { JobContext } from './machine/job.ts';
import type { Queue, Ticket } from './queue/queue.ts';
import { runJob } from './run.ts';
import { verifyJob } from './verify/verify.ts';

type Jobs = {
  [Kind in JobKind]: (job: JobContext, request: Requests[Kind], onDisk?: Include) => Promise<Results[Kind]>;
};

const JOBS: Jobs = {
  run: async (job, request, onDisk) => runJob(job, await readProgram(job, request, onDisk)),
  verify: async (job, request, onDisk) => verifyJob(job, await readProgram(job, request, onDisk)),
  measure: async (job, request, onDisk) => measureJob(job, await readProgram(job, request, onDisk)),
  probe: probeJob,
  gemm: gemmJob,
};

/** The routes and the CLI both start their jobs here. */
export function submit<Kind extends JobKind>(
  queue: Queue,
  kind: Kind,
  request: Requests[Kind],
  onDisk?: Include,
): Ticket {
  return queue.add(kind, (job) => JOBS[kind](job, request, onDisk), request.seconds);
}
