// Node runs with every OnDemand part at hand. The browser's build leaves this file out: see "browser" in package.json.

// First, since its modules import each other, and start in the right order only from here.
import * as cpp from './cpp/run.ts';
import { cppFrontEnd } from './cpp/demand.ts';
import * as logs from '../languages/notation/log/reader.ts';
import { logReader } from '../languages/notation/log/signs.ts';
import { executing } from '../machine/threads/demand.ts';
import * as scheduler from '../machine/threads/executing.ts';

executing.provide(scheduler);
cppFrontEnd.provide(cpp);
logReader.provide(logs);
