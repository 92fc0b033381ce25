import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./button.js";
import { toast } from "./toast.js";
import { Visible } from "./visible.js";

export function CodeBlock({ text }: { text: string }): ReactNode {
  return (
    <pre className="code">
      <Visible text={text} />
    </pre>
  );
}

export function JsonView({ value }: { value: unknown }): ReactNode {
  return <CodeBlock text={JSON.stringify(value, null, 2) ?? "null"} />;
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      toast("Copied");
    } catch {
      toast("The browser does not let this page copy. Select the text and copy it.", "danger");
    }
  };
  return <IconButton small icon={Copy} label={label} onClick={copy} />;
}

/** An id or a digest, shortened. */
export function Identifier({ value }: { value: string }): ReactNode {
  const short = value.startsWith("sha256:") ? value.slice(7, 19) : value;
  return (
    <span className="identifier">
      <span className="mono clip" title={value}>
        {short}
      </span>
      <CopyButton text={value} label={`Copy ${short}`} />
    </span>
  );
}
