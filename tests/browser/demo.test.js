// The journeys of the demo, on the built site, served under a sub-path.

import { after, before, describe } from "node:test";
import { needsChromium } from "../support/chromium.js";
import { fileJourneys } from "./demo/files.js";
import { scaleJourneys } from "./demo/scale.js";
import { closeSite, openSite } from "./demo/site.js";
import { tableJourneys } from "./demo/tables.js";
import { topicJourneys } from "./demo/topics.js";

describe("the demo", needsChromium, () => {
  before(openSite);
  after(closeSite);
  tableJourneys();
  topicJourneys();
  fileJourneys();
  scaleJourneys();
});
