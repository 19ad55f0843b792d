// Node runs with every OnDemand part at hand. The browser's build leaves this file out: see "browser" in package.json.

// First, since its modules import each other, and start in the right order only from here.
import * as cpp from './cpp/run.ts';
import { cppFrontEnd } from './cpp/demand.ts';
import * as assembly from '../languages/cpp/compile/asm.ts';
import { cutlassVocabulary } from '../languages/cpp/builtins/cutlass-names.ts';
import * as vocabulary from '../languages/cpp/builtins/cutlass-scope.ts';
import { inlineAssembly } from '../languages/cpp/compile/asm-demand.ts';
import * as logs from '../languages/notation/log/reader.ts';
import { logReader } from '../languages/notation/log/signs.ts';
import * as hopperLibrary from '../cute/async-atoms.ts';
import * as cooperative from '../cute/cooperative-gemm.ts';
import { cooperation } from '../cute/gemm.ts';
import { hopper } from '../cute/async-functions.ts';
import { executing } from '../machine/threads/demand.ts';
import * as scheduler from '../machine/threads/executing.ts';

executing.provide(scheduler);
cooperation.provide(cooperative);
cppFrontEnd.provide(cpp);
inlineAssembly.provide(assembly);
cutlassVocabulary.provide(vocabulary);
hopper.provide(hopperLibrary);
logReader.provide(logs);
