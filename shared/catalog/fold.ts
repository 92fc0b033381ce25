import type { Fold, Stamp } from "../fold.js";
import { evolveAgents } from "./agents.js";
import { evolveBindings } from "./bindings.js";
import { evolveContextGraphs } from "./context-graphs.js";
import { type CatalogEvent, catalogEvents } from "./events.js";
import { evolveFlows } from "./flows.js";
import { evolveIntegrations } from "./integrations.js";
import { evolveKeys } from "./keys.js";
import { evolveProposals } from "./proposals.js";
import { evolveSecrets } from "./secrets.js";
import { evolveServices } from "./services.js";
import { evolveShares } from "./shares.js";
import { evolveSigning } from "./signing.js";
import { evolveSkills } from "./skills.js";
import { evolveStandingApprovals } from "./standing-approvals.js";
import { type Catalog, emptyCatalog } from "./state.js";
import { evolveSubscriptions } from "./subscriptions.js";
import { evolveTools } from "./tools.js";
import { evolveWorkspace } from "./workspace.js";

type Evolve = (catalog: Catalog, event: CatalogEvent, stamp: Stamp) => void;

/** Standing approvals and proposals come first: they look at a skill before its deletion removes it. */
const FEATURES: Evolve[] = [
  evolveStandingApprovals,
  evolveProposals,
  evolveWorkspace,
  evolveKeys,
  evolveSecrets,
  evolveShares,
  evolveSigning,
  evolveSubscriptions,
  evolveSkills,
  evolveBindings,
  evolveAgents,
  evolveTools,
  evolveFlows,
  evolveIntegrations,
  evolveContextGraphs,
  evolveServices,
];

export const catalogFold: Fold<Catalog, CatalogEvent> = {
  version: 1,
  schemas: catalogEvents,
  initial: emptyCatalog,
  evolve(catalog: Catalog, event: CatalogEvent, stamp: Stamp): void {
    catalog.version = stamp.streamVersion;
    for (const evolve of FEATURES) evolve(catalog, event, stamp);
  },
  weight: (catalog: Catalog): number => catalog.skills.byId.size + catalog.bindings.byId.size / 4 + 50,
};
