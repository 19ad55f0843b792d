// As lang/preload.ts: the browser's build leaves this file out.

import { hopperPictures } from './hopper/demand.ts';
import * as tabs from './hopper/tabs.ts';

hopperPictures.provide(tabs);
