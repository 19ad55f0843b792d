import type { IncomingMessage, ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';
import { FILE_REQUESTS, type FileRoute } from '../protocol/files.ts';
import { isOver } from '../protocol/replies.ts';
import { JOB_LIMITS, type JobKind, checked, isJobKind, readRequest } from '../protocol/requests.ts';
import type { Disk } from './disk/disk.ts';
import { submit } from './jobs.ts';
import { statusOf } from './machine/status.ts';
import type { Toolchain } from './machine/toolchain.ts';
import type { Queue, Ticket } from './queue/queue.ts';

/** A request is turned down with this status. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Headers come in megabytes, and perhaps through an SSH tunnel. */
const LEAST_PACKED = 64 * 1024;

export function reply(response: ServerResponse, status: number, body: object): void {
  const json = JSON.stringify(body);
  const packs = json.length >= LEAST_PACKED && /\bgzip\b/.test(String(response.req.headers['accept-encoding']));
  const headers = { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' };
  response
    .writeHead(status, packs ? { ...headers, 'Content-Encoding': 'gzip' } : headers)
    .end(packs ? gzipSync(json, { level: 1 }) : json);
}

/** JSON is a type that no form can send, and that no other page can without the browser asking us first. */
async function readBody(request: IncomingMessage): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? ''))
    throw new Refusal(415, 'send the body as application/json');
  const tooLarge = new Refusal(413, `the body is past the limit of ${JOB_LIMITS.bodyBytes / 2 ** 20} MB`);
  if (Number(request.headers['content-length']) > JOB_LIMITS.bodyBytes) throw tooLarge;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > JOB_LIMITS.bodyBytes) throw tooLarge;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Refusal(400, 'the body is not JSON');
  }
}

async function start(queue: Queue, disk: Disk, kind: JobKind, request: IncomingMessage): Promise<Ticket> {
  const body = readRequest(kind, await readBody(request));
  if (typeof body === 'string') throw new Refusal(400, body);
  if (queue.isFull) throw new Refusal(429, `${JOB_LIMITS.waiting} jobs are waiting already, which is the limit`);
  return submit(queue, kind, body, 'root' in body && body.root !== undefined ? disk.includeFor(body) : undefined);
}

async function answer(disk: Disk, route: FileRoute, request: IncomingMessage): Promise<object> {
  const body = checked<unknown>(FILE_REQUESTS[route], await readBody(request));
  if (typeof body === 'string') throw new Refusal(400, body);
  return disk.answers[route](body as never);
}

function stream(ticket: Ticket, response: ServerResponse): void {
  response.writeHead(200, { 'Content-Type': 'application/x-ndjson', 'Cache-Control': 'no-store' });
  const stop = ticket.follow((event) => {
    response.write(`${JSON.stringify(event)}\n`);
    if (event.type === 'job' && isOver(event.job)) response.end();
  });
  response.on('close', stop);
}

/** Answers a request that has passed the guards. Throws a Refusal. */
export async function route(
  { queue, disk, tools }: { readonly queue: Queue; readonly disk: Disk; tools(): Promise<Toolchain> },
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [, name = '', events] = /^\/api\/v1\/jobs\/(\w+)(\/events)?$/.exec(path) ?? [];
  const [, fileRoute = ''] = /^\/api\/v1\/files\/(\w+)$/.exec(path) ?? [];
  const ticket = queue.find(name);
  const handlers: Record<string, (() => Promise<void> | void) | undefined> = {};
  if (path === '/api/v1/status') handlers.GET = async () => reply(response, 200, statusOf(await tools()));
  else if (path === '/api/v1/jobs')
    handlers.GET = () =>
      reply(response, 200, {
        jobs: queue.all.map(({ job: { id, kind, state, step } }) => ({ id, kind, state, step })),
      });
  else if (Object.hasOwn(FILE_REQUESTS, fileRoute))
    handlers.POST = async () => reply(response, 200, await answer(disk, fileRoute as FileRoute, request));
  else if (isJobKind(name) && !events)
    handlers.POST = async () => reply(response, 202, (await start(queue, disk, name, request)).job);
  else if (ticket && events) handlers.GET = () => stream(ticket, response);
  else if (ticket) {
    handlers.GET = () => reply(response, 200, ticket.job);
    handlers.DELETE = () => {
      ticket.cancel();
      reply(response, 202, ticket.job);
    };
  } else throw new Refusal(404, name ? 'there is no such job' : 'there is no such route');

  const handler = handlers[request.method ?? ''];
  if (handler) return handler();
  response.setHeader('Allow', Object.keys(handlers).join(', '));
  throw new Refusal(405, `this route takes ${Object.keys(handlers).join(' or ')}`);
}
