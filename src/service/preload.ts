// As lang/preload.ts: the browser's build leaves this file out.

import * as banks from '../analysis/access/bank-drawing.ts';
import { sweeps, bankDrawing, fixSearch, journeys, maps } from '../analysis/demand.ts';
import * as fixes from '../analysis/fix/find.ts';
import * as sweeping from '../analysis/fix/sweep.ts';
import * as following from '../analysis/journey/follow.ts';
import * as mapping from '../analysis/map/kernel-map.ts';
import { hopperPictures } from '../analysis/pictures/async-demand.ts';
import * as tabs from '../analysis/pictures/async-tabs.ts';

bankDrawing.provide(banks);
fixSearch.provide(fixes);
sweeps.provide(sweeping);
hopperPictures.provide(tabs);
journeys.provide(following);
maps.provide(mapping);
