// Node runs with every OnDemand part at hand. The browser's build leaves this file out: see "browser" in package.json.

import { hopperText } from './cpp/library/hopper/names.ts';
import * as hopperDeclarations from './cpp/library/hopper/text.ts';
import * as hopperLibrary from './runtime/hopper/library.ts';
import { hopper } from './runtime/library/hopper.ts';

hopper.provide(hopperLibrary);
hopperText.provide(hopperDeclarations);
