// Node runs with every OnDemand part at hand. The browser's build leaves this file out: see "browser" in package.json.

// First, since its modules import each other, and start in the right order only from here.
import * as cpp from './cpp/run.ts';
import { cppFrontEnd } from './cpp/demand.ts';
import * as assembly from './cpp/asm.ts';
import { cutlassVocabulary } from './cpp/library/cutlass-names.ts';
import * as vocabulary from './cpp/library/cutlass/vocabulary.ts';
import { inlineAssembly } from './cpp/ptx/demand.ts';
import * as logs from './notation/log/reader.ts';
import { logReader } from './notation/log/signs.ts';
import * as hopperLibrary from './runtime/hopper/library.ts';
import * as cooperative from './runtime/library/cooperative-gemm.ts';
import { cooperation } from './runtime/library/gemm.ts';
import { hopper } from './runtime/library/hopper.ts';
import { executing } from './runtime/threads/demand.ts';
import * as scheduler from './runtime/threads/executing.ts';

executing.provide(scheduler);
cooperation.provide(cooperative);
cppFrontEnd.provide(cpp);
inlineAssembly.provide(assembly);
cutlassVocabulary.provide(vocabulary);
hopper.provide(hopperLibrary);
logReader.provide(logs);
