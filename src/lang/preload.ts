// Node runs with every OnDemand part at hand. The browser's build leaves this file out: see "browser" in package.json.

export {};
