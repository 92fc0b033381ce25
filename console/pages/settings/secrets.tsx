import { LockKeyhole, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Secret } from "../../../shared/contract/secrets.js";
import { usePaged } from "../../app/queries.js";
import { useSession } from "../../app/session.js";
import { Confirm } from "../../forms/dialogs.js";
import { useForm } from "../../forms/form.js";
import { TextInput } from "../../forms/inputs.js";
import { faultAt, wordsIn } from "../../forms/parse.js";
import { IconButton } from "../../ui/button.js";
import { CopyButton } from "../../ui/code.js";
import { Dialog } from "../../ui/dialog.js";
import { Empty } from "../../ui/states.js";
import { type Column, PagedTable } from "../../ui/table.js";
import { RelativeTime } from "../../ui/time.js";
import { Intro, Named } from "./cells.js";

type Open = { edit?: Secret } | { remove: Secret };

export function Secrets(): ReactNode {
  const { api } = useSession();
  const secrets = usePaged(["secrets"], (cursor, signal) => api.secrets.list({ cursor }, { signal }));
  const [open, setOpen] = useState<Open>();
  const onClose = (): void => setOpen(undefined);
  const columns: Column<Secret>[] = [
    {
      header: "Secret",
      grow: true,
      cell: ({ name, allowedHosts }) => (
        <>
          <Named name={name} />
          <span className="muted">Only to {allowedHosts.join(", ")}</span>
        </>
      ),
    },
    { header: "Set", optional: true, cell: ({ updatedAt }) => <RelativeTime time={updatedAt} /> },
    {
      header: "",
      cell: (secret) => (
        <div className="row-buttons">
          <CopyButton text={`{{secret:${secret.name}}}`} label={`Copy the placeholder of ${secret.name}`} />
          <IconButton small icon={Pencil} label={`Replace ${secret.name}`} onClick={() => setOpen({ edit: secret })} />
          <IconButton small icon={Trash2} label={`Delete ${secret.name}`} onClick={() => setOpen({ remove: secret })} />
        </div>
      ),
    },
  ];
  return (
    <div className="stack">
      <Intro add="New secret" onAdd={() => setOpen({ edit: undefined })}>
        A definition names one as <code>{"{{secret:NAME}}"}</code>. Nobody can read a value back.
      </Intro>
      <PagedTable
        label="Secrets"
        paged={secrets}
        columns={columns}
        rowKey={({ name }) => name}
        empty={
          <Empty icon={LockKeyhole} title="No secrets yet">
            Keep a tool's credentials here, where no agent sees them.
          </Empty>
        }
      />
      {open && "edit" in open && <SecretForm secret={open.edit} onClose={onClose} />}
      {open && "remove" in open && (
        <Confirm
          title={`Delete ${open.remove.name}?`}
          label="Delete secret"
          done="Secret deleted"
          run={() => api.secrets.delete(open.remove.name)}
          onClose={onClose}
        >
          Calls that need it fail until it is saved again.
        </Confirm>
      )}
    </div>
  );
}

function SecretForm({ secret, onClose }: { secret?: Secret; onClose(): void }): ReactNode {
  const { api } = useSession();
  const form = useForm(
    { name: secret?.name ?? "", value: "", allowedHosts: secret?.allowedHosts.join("\n") ?? "" },
    async (draft): Promise<void> => {
      const name = draft.name.trim();
      // The route replaces a value without a word, and the old one cannot be had back.
      for await (const other of secret ? [] : api.secrets.list({ limit: 200 })) {
        if (other.name === name) throw faultAt("name", "A secret has this name. Replace that one, or choose another.");
      }
      await api.secrets.set(name, { value: draft.value, allowedHosts: wordsIn(draft.allowedHosts) });
    },
    { done: "Secret saved", onDone: onClose },
  );
  const { value } = form.draft;
  return (
    <Dialog
      title={secret ? `Replace ${secret.name}` : "New secret"}
      onClose={onClose}
      action={form}
      submit={{ label: "Save secret", run: form.submit }}
    >
      {!secret && <TextInput form={form} name="name" label="Name" placeholder="SHOP_TOKEN" mono required />}
      <TextInput
        form={form}
        name="value"
        label="Value"
        hint={value !== value.trim() && "It begins or ends with a space, which is kept."}
        type="password"
        autoComplete="new-password"
        required
      />
      <TextInput
        form={form}
        name="allowedHosts"
        label="Allowed hosts"
        hint="One a line. The value goes to no other host."
        placeholder="api.example.com"
        rows={2}
        mono
        required
      />
    </Dialog>
  );
}
