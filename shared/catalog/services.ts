import type { CreateService } from "../contract/integrations.js";
import type { Stamp } from "../fold.js";
import { conflict } from "../problem.js";
import type { CatalogEvent } from "./events.js";
import { created, refuseTakenName, revise } from "./named.js";
import { type Catalog, referenced, type Service } from "./state.js";
import { insert, known, remove } from "./table.js";

/** Creates the service where `serviceId` is new. */
export function saveService(catalog: Catalog, serviceId: string, input: CreateService): CatalogEvent[] {
  const { name } = input;
  refuseTakenName(catalog.services, "service", name, serviceId);
  const agentId = referenced(catalog.agents, "agent_id", input.agent_id).id;
  const contextGraphId = referenced(catalog.contextGraphs, "context_graph_id", input.context_graph_id).id;
  const before = catalog.services.byId.get(serviceId);
  if (before?.name === name && samePair(before, { agentId, contextGraphId })) return [];
  return [{ type: before ? "service_updated" : "service_created", data: { serviceId, name, agentId, contextGraphId } }];
}

export function deleteService({ id, name }: Service): CatalogEvent[] {
  return [{ type: "service_deleted", data: { serviceId: id, name } }];
}

export function refuseServed(catalog: Catalog, what: string, uses: (service: Service) => boolean): void {
  const service = [...catalog.services.byId.values()].find(uses);
  if (service)
    throw conflict(
      "in_use",
      `The service ${service.name} (${service.id}) uses this ${what}. Change or delete it first.`,
    );
}

/** In order: a run starts in the first. */
export function statesOf(catalog: Catalog, service: Service): string[] {
  return [...known(catalog.contextGraphs, service.contextGraphId).states.keys()];
}

/** The skills that an event takes out of a service altogether. Ask before the event is applied. */
export function withdrawnByGraphs(catalog: Catalog, event: CatalogEvent): { agentId: string; skillId: string }[] {
  const lost = (service: Service, kept: string[]): { agentId: string; skillId: string }[] =>
    [...known(catalog.contextGraphs, service.contextGraphId).states.values()]
      .flatMap((skills) => [...skills.keys()])
      .filter((skillId) => !kept.includes(skillId))
      .map((skillId) => ({ agentId: service.agentId, skillId }));
  if (event.type === "context_graph_updated") {
    const kept = event.data.states.flatMap(({ skillIds }) => skillIds);
    const users = [...catalog.services.byId.values()].filter(
      ({ contextGraphId }) => contextGraphId === event.data.contextGraphId,
    );
    return users.flatMap((service) => lost(service, kept));
  }
  if (event.type !== "service_updated" && event.type !== "service_deleted") return [];
  const service = known(catalog.services, event.data.serviceId);
  return event.type === "service_updated" && samePair(service, event.data) ? [] : lost(service, []);
}

type Pair = Pick<Service, "agentId" | "contextGraphId">;

function samePair(one: Pair, other: Pair): boolean {
  return one.agentId === other.agentId && one.contextGraphId === other.contextGraphId;
}

export function evolveServices({ services }: Catalog, event: CatalogEvent, stamp: Stamp): void {
  if (event.type === "service_created") {
    const { serviceId, ...fields } = event.data;
    insert(services, { ...created(serviceId, stamp), ...fields, since: stamp.streamVersion }, fields.name);
  } else if (event.type === "service_updated") {
    const { serviceId, ...fields } = event.data;
    const before = known(services, serviceId);
    revise(
      services,
      serviceId,
      { ...fields, since: samePair(before, fields) ? before.since : stamp.streamVersion },
      stamp,
    );
  } else if (event.type === "service_deleted") {
    remove(services, event.data.serviceId, event.data.name);
  }
}
