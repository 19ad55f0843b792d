// npm run script FILE [ARGUMENTS]: runs a TypeScript file through Vite, which the engine needs to find `library/`.
import { resolve } from 'node:path';
import { createServer, createServerModuleRunner } from 'vite';

process.argv.splice(1, 1);
const server = await createServer({ configFile: false, server: { middlewareMode: true, ws: false, watch: null } });
try {
  await createServerModuleRunner(server.environments.ssr, { hmr: false }).import(resolve(process.argv[1]));
} finally {
  await server.close();
}
