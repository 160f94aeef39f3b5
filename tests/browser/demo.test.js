// The journeys of the demo, on the built site, served under a sub-path.

import { after, before, describe } from "node:test";
import { needsChromium } from "../support/chromium.js";
import { decisionJourneys } from "./demo/decisions.js";
import { fileJourneys } from "./demo/files.js";
import { legibilityJourneys } from "./demo/legibility.js";
import { offlineJourneys } from "./demo/offline.js";
import { readingJourneys } from "./demo/reading.js";
import { scaleJourneys } from "./demo/scale.js";
import { setupJourneys } from "./demo/setup.js";
import { shelfJourneys } from "./demo/shelf.js";
import { closeSite, openSite } from "./demo/site.js";
import { tableJourneys } from "./demo/tables.js";
import { takeAwayJourneys } from "./demo/take-away.js";
import { topicJourneys } from "./demo/topics.js";

describe("the demo", needsChromium, () => {
  before(openSite);
  after(closeSite);
  tableJourneys();
  setupJourneys();
  decisionJourneys();
  legibilityJourneys();
  takeAwayJourneys();
  topicJourneys();
  fileJourneys();
  readingJourneys();
  shelfJourneys();
  offlineJourneys();
  scaleJourneys();
});
