import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Agent } from "../../../shared/contract/capabilities.js";
import type { Binding, Skill } from "../../../shared/contract/skills.js";
import { useAction, usePaged } from "../../app/queries.js";
import { useSession } from "../../app/session.js";
import { Confirm } from "../../forms/dialogs.js";
import { Badge } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { useDebounced } from "../../ui/debounce.js";
import { Dialog } from "../../ui/dialog.js";
import { SearchBox } from "../../ui/field.js";
import { Section } from "../../ui/page.js";
import { type Column, PagedTable } from "../../ui/table.js";
import { RelativeTime } from "../../ui/time.js";
import { Visible } from "../../ui/visible.js";
import { Named } from "../settings/cells.js";
import { SkillLink } from "./links.js";
import { None } from "./none.js";

export function Bindings({ agent }: { agent: Agent }): ReactNode {
  const { api, can } = useSession();
  const paged = usePaged(["bindings", agent.id], (cursor, signal) =>
    api.bindings.list({ agentId: agent.id, cursor, limit: 20 }, { signal }),
  );
  const [open, setOpen] = useState<"bind" | Binding>();
  const onClose = (): void => setOpen(undefined);
  const writes = can("SKILLS:WRITE");
  const columns: Column<Binding>[] = [
    {
      header: "Skill",
      grow: true,
      cell: ({ skillId, slug, warnings }) => (
        <>
          <SkillLink id={skillId} slug={slug} />
          {warnings.map(({ code, message }) => (
            <div key={code} className="small binding-warning">
              <Visible text={message} />
            </div>
          ))}
        </>
      ),
    },
    {
      header: "Version",
      cell: ({ version }) =>
        version ? <Badge>Pinned to {version}</Badge> : <span className="muted">As published</span>,
    },
    { header: "Bound", optional: true, cell: ({ createdAt }) => <RelativeTime time={createdAt} /> },
  ];
  const unbind: Column<Binding> = {
    header: "",
    cell: (binding) => (
      <Button small aria-label={`Unbind ${binding.slug}`} onClick={() => setOpen(binding)}>
        Unbind
      </Button>
    ),
  };
  return (
    <Section
      title="Bound skills"
      description="It sees each one's description, and loads the rest when it needs it."
      actions={
        writes && (
          <Button icon={Plus} onClick={() => setOpen("bind")}>
            Bind a skill
          </Button>
        )
      }
    >
      <PagedTable
        label="Bound skills"
        paged={paged}
        columns={writes ? [...columns, unbind] : columns}
        rowKey={({ id }) => id}
        empty={<None>No skill is bound to it.</None>}
      />
      {open === "bind" && <BindDialog agent={agent} onClose={onClose} />}
      {typeof open === "object" && (
        <Confirm
          title={`Unbind ${open.slug}?`}
          label="Unbind skill"
          done="Skill unbound"
          run={() => api.bindings.delete(open.id)}
          onClose={onClose}
        >
          {agent.name} loses the skill, with its grants and standing approvals. Binding it again does not bring those
          back.
        </Confirm>
      )}
    </Section>
  );
}

function BindDialog({ agent, onClose }: { agent: Agent; onClose(): void }): ReactNode {
  const { api } = useSession();
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed.trim(), 200);
  const paged = usePaged(["bindable", search], (cursor, signal) =>
    api.skills.list({ status: "published", search, cursor, limit: 6 }, { signal }),
  );
  const bind = useAction(
    async (skillId: string): Promise<string> => {
      // Binding a pair again would drop its pin.
      const [bound] = (await api.bindings.list({ agentId: agent.id, skillId })).data;
      if (bound) return `${bound.slug} was already bound`;
      return `Bound ${(await api.bindings.create({ agentId: agent.id, skillId })).slug}`;
    },
    { done: (message) => message, inline: true, onDone: onClose },
  );
  const columns: Column<Skill>[] = [
    {
      header: "Published skill",
      grow: true,
      cell: ({ slug, description, enabled }) => (
        <Named name={slug} about={description}>
          {!enabled && <Badge tone="warning">Disabled</Badge>}
        </Named>
      ),
    },
    {
      header: "",
      cell: ({ id, slug }) => (
        <Button
          small
          aria-label={`Bind ${slug}`}
          busy={bind.isPending && bind.variables === id}
          onClick={() => bind.mutate(id)}
        >
          Bind
        </Button>
      ),
    },
  ];
  return (
    <Dialog title={`Bind a skill to ${agent.name}`} wide onClose={onClose} action={bind}>
      <div className="row">
        <SearchBox label="Search skills" value={typed} onChange={setTyped} />
      </div>
      <PagedTable
        label="Published skills"
        paged={paged}
        columns={columns}
        rowKey={({ id }) => id}
        empty={<None>No published skill matches.</None>}
      />
    </Dialog>
  );
}
