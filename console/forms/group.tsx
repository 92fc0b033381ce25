import type { ReactNode } from "react";
import "./forms.css";

/** A part of a long form, with what it is about beside its inputs. */
export function Group({ title, about, children }: { title: string; about?: string; children: ReactNode }): ReactNode {
  return (
    <section className="form-group">
      <div>
        <h2>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </div>
      <div className="stack">{children}</div>
    </section>
  );
}
