import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "../ui/button.js";
import { Empty } from "../ui/states.js";

export function NotFound(): ReactNode {
  return (
    <Empty icon={Compass} title="There is no such page" level={1} action={<ButtonLink to="/">Go home</ButtonLink>}>
      Check the address.
    </Empty>
  );
}
