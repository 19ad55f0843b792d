import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type Server, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { ProjectError } from '../project/error.ts';
import { CONTENT_POLICY } from '../protocol/policy.ts';
import { Disk } from './disk/disk.ts';
import { type Toolchain, findToolchain } from './machine/toolchain.ts';
import { Queue } from './queue/queue.ts';
import { Refusal, reply, route } from './routes.ts';

const LOOPBACK = '127.0.0.1';

/** Any port passes, since an SSH tunnel may change it. Another name is a page that has rebound its own to us. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

/** A click runs code, so no other page may show the app in a frame and steer the click. */
const HEADERS = {
  'X-Frame-Options': 'DENY',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Content-Security-Policy': CONTENT_POLICY,
};

/** Milliseconds until the tools are looked for again, so that one installed meanwhile is found. */
const TOOLS_FRESH = 20_000;

export interface Companion {
  readonly server: Server;
  readonly url: string;
  /** Ends when no process or folder of any job is left. */
  close(): Promise<void>;
}

function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const [given, wanted] = [headers.authorization ?? '', `Bearer ${token}`].map((text) => Buffer.from(text));
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

function toolFinder(cutlass: string | undefined): () => Promise<Toolchain> {
  let found: Promise<Toolchain> | undefined;
  return () =>
    (found ??= findToolchain(cutlass).finally(() => setTimeout(() => (found = undefined), TOOLS_FRESH).unref()));
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return error instanceof ProjectError ? new Refusal(409, error.message) : new Refusal(500, String(error));
}

/** Serves the built app from `root`, and the routes under /api/v1/ to whoever has the token in the address. */
export async function startServer(root: string, port: number, disk = new Disk()): Promise<Companion> {
  const token = randomBytes(24).toString('hex');
  const serveFile = sirv(root, { etag: true });
  const tools = toolFinder(disk.cutlass);
  const queue = new Queue(tools);
  const server = createServer(async (request, response) => {
    const { host = '', origin } = request.headers;
    const [path] = (request.url ?? '').split('?');
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    try {
      if (!OWN_HOST.test(host)) throw new Refusal(403, 'this server answers only under a loopback name');
      if (!path.startsWith('/api/')) return serveFile(request, response);
      if (origin !== undefined && origin !== `http://${host}`)
        throw new Refusal(403, 'requests from other pages are refused');
      if (!hasToken(request, token))
        throw new Refusal(401, 'send the token from the printed address as "Authorization: Bearer"');
      await route({ queue, disk, tools }, path, request, response);
    } catch (error) {
      const { status, message } = refusalOf(error);
      if (response.headersSent) response.destroy();
      else reply(response, status, { error: message });
      request.resume();
    }
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    server,
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#token=${token}`,
    async close() {
      server.close();
      await queue.close();
      server.closeAllConnections();
    },
  };
}
