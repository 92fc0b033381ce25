import type { CatalogEvent } from "../../../shared/catalog/events.js";
import * as api from "../../../shared/contract/identity-providers.js";
import { siteOf } from "../../../shared/features/identity/io/site.js";
import {
  claimValues,
  droppingUnusedValues,
  saltOf,
  saveClaimValues,
} from "../../../shared/features/people/io/beside-log.js";
import { refusePlainHttp } from "../../../shared/features/people/io/provider-requests.js";
import { CALLBACK_PATH } from "../../../shared/features/people/io/sign-in.js";
import { issuerUrl } from "../../../shared/features/people/provider-checks.js";
import {
  createProvider,
  deleteProvider,
  type Saving,
  updateProvider,
} from "../../../shared/features/people/providers.js";
import type { Provider } from "../../../shared/features/people/state.js";
import { providerView } from "../../../shared/features/people/views.js";
import { crudRoutes } from "../crud-routes.js";
import { cursorListing } from "../listings.js";
import type { Caller, Route } from "../route.js";

/** Saving asks the provider nothing, so one that is down can still be changed. */
async function save(
  { workspace, key }: Caller,
  { issuer, access = [] }: api.UpdateIdentityProvider,
  decide: (saving: Saving) => CatalogEvent[],
): Promise<CatalogEvent[]> {
  if (issuer !== undefined) refusePlainHttp(workspace.platform.config, issuerUrl(issuer));
  const salt = await saltOf(workspace);
  const events = decide({ author: key, salt });
  await saveClaimValues(workspace, salt, access);
  return events;
}

const routes: Route[] = crudRoutes<
  Provider,
  api.CreateIdentityProvider,
  api.UpdateIdentityProvider,
  api.IdentityProvider
>({
  path: "/v1/identity-providers",
  noun: "identity provider",
  operationName: "IdentityProvider",
  idPrefix: "idp",
  idField: "providerId",
  updateMethod: "PATCH",
  readScopes: ["ADMIN"],
  writeScope: "ADMIN",
  listing: cursorListing,
  schemas: { create: api.CreateIdentityProvider, update: api.UpdateIdentityProvider, view: api.IdentityProvider },
  table: (catalog) => catalog.identityProviders,
  create: (caller, id, input) =>
    save(caller, input, (saving) => createProvider(caller.workspace.catalog, id, input, saving)),
  update: (caller, row, input) =>
    save(caller, input, (saving) => updateProvider(caller.workspace.catalog, row, input, saving)),
  remove: deleteProvider,
  view: async (workspace, row, origin) =>
    providerView(row, await claimValues(workspace), siteOf(workspace.platform, origin) + CALLBACK_PATH),
});

export const identityProviderRoutes: Route[] = routes.map((route) => ({
  ...route,
  // An answer may hold an address, which a copy stored for an idempotent repeat would keep through an erasure.
  skipsAnswerCache: true,
  handle: (request) => droppingUnusedValues(request.workspace, () => route.handle(request)),
}));
