import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type Server, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { VERSION } from './version.ts';

const LOOPBACK = '127.0.0.1';

/** Any port passes, since an SSH tunnel may change it. Another name is a page that has rebound its own to us. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

function reply(response: ServerResponse, status: number, body: object): void {
  response
    .writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
    .end(JSON.stringify(body));
}

function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const [given, wanted] = [headers.authorization ?? '', `Bearer ${token}`].map((text) => Buffer.from(text));
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

/** Serves the built app from `root`, and the routes under /api/v1/ to whoever has the token in the address. */
export async function startServer(root: string, port: number): Promise<{ server: Server; url: string }> {
  const token = randomBytes(24).toString('hex');
  const serveFile = sirv(root, { etag: true });
  const server = createServer((request, response) => {
    const { host = '', origin } = request.headers;
    const [path] = (request.url ?? '').split('?');
    if (!OWN_HOST.test(host)) reply(response, 403, { error: 'this server answers only under a loopback name' });
    else if (!path.startsWith('/api/')) serveFile(request, response);
    else if (origin !== undefined && origin !== `http://${host}`)
      reply(response, 403, { error: 'requests from other pages are refused' });
    else if (!hasToken(request, token))
      reply(response, 401, { error: 'send the token from the printed address as "Authorization: Bearer"' });
    else if (path === '/api/v1/status' && request.method === 'GET')
      reply(response, 200, { name: 'cutescope', version: VERSION });
    else reply(response, 404, { error: 'there is no such route' });
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return { server, url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#token=${token}` };
}
