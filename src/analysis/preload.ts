// As lang/preload.ts: the browser's build leaves this file out.

import * as banks from './access/bank-drawing.ts';
import { bankDrawing, fixSearch, journeys } from './demand.ts';
import * as fixes from './fix/find.ts';
import * as following from './journey/follow.ts';
import { hopperPictures } from './pictures/hopper/demand.ts';
import * as tabs from './pictures/hopper/tabs.ts';

bankDrawing.provide(banks);
fixSearch.provide(fixes);
hopperPictures.provide(tabs);
journeys.provide(following);
