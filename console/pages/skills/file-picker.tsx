import type { LucideIcon } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button } from "../../ui/button.js";

interface FilePickerProps {
  label: string;
  icon: LucideIcon;
  folder?: boolean;
  onPick(files: File[]): void;
}

export function FilePicker({ label, icon, folder, onPick }: FilePickerProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={icon} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          onPick([...(target.files ?? [])]);
          // So that the same file can be picked again.
          target.value = "";
        }}
      />
    </>
  );
}
