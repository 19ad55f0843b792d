import { loadAll } from '../../src/service/load-all.ts';

await loadAll();
