import { diffWordsWithSpace, structuredPatch } from "diff";

export interface Row {
  kind: "same" | "added" | "removed" | "gap";
  before?: number;
  after?: number;
  text: string;
  /** Where only some words of the line changed: the line in parts. */
  parts?: { at: number; text: string; changed: boolean }[];
}

const MOST_EDITS = 1500;
const LONGEST_COMPARED_LINE = 2000;

/** The changed lines with three on each side, or undefined where the texts are too unlike to compare quickly. */
export function diffRows(before: string, after: string): Row[] | undefined {
  const options = { context: 3, maxEditLength: MOST_EDITS, stripTrailingCr: true };
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", options);
  const rows = patch?.hunks.flatMap(({ oldStart, newStart, lines }): Row[] => {
    let [old, next] = [oldStart, newStart];
    const own = lines.map((line): Row => {
      const text = line.slice(1);
      if (line[0] === "+") return { kind: "added", after: next++, text };
      return line[0] === "-"
        ? { kind: "removed", before: old++, text }
        : { kind: "same", before: old++, after: next++, text };
    });
    return oldStart > 1 ? [{ kind: "gap", text: "", before: oldStart }, ...own] : own;
  });
  rows?.forEach((row, index) => {
    const following = rows[index + 1];
    const isPair = row.kind === "removed" && following?.kind === "added";
    if (isPair && rows[index - 1]?.kind !== "removed") markWords(row, following);
  });
  return rows;
}

function ended(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

function markWords(removed: Row, added: Row): void {
  if (removed.text.length + added.text.length > LONGEST_COMPARED_LINE) return;
  const changes = diffWordsWithSpace(removed.text, added.text, { maxEditLength: 24 });
  if (!changes) return;
  const partsWithout = (other: "added" | "removed"): Row["parts"] =>
    changes
      .filter((change) => !change[other])
      .map((change, at) => ({ at, text: change.value, changed: change.added || change.removed }));
  removed.parts = partsWithout("added");
  added.parts = partsWithout("removed");
}
