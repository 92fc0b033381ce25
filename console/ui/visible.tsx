import type { ReactNode } from "react";
import { piecesOf, spelledOut } from "../text/invisible.js";

/** Past this many marks the page would crawl, so they become plain text. */
const MOST_PIECES = 2000;

/** Text from outside, with a mark in place of each invisible or direction-changing character. */
export function Visible({ text }: { text: string }): ReactNode {
  const pieces = piecesOf(text);
  if (pieces.length > MOST_PIECES) return spelledOut(text);
  return pieces.map(({ at, text: shown, label }) =>
    label ? (
      <mark key={at} className="invisible" title="Invisible or direction-changing characters">
        {label}
      </mark>
    ) : (
      shown
    ),
  );
}
