import type { Approval } from "../../contract/review.js";
import { LIMITS } from "../../kernel/limits.js";
import { isTooLargeToList } from "../../kernel/page-size.js";

/**
 * An approval as a list shows it. A large value is left out and never cut, so that no part passes for the whole. A
 * program may decide from the list, so that is done only if it asks for a `brief` one, or the approval fits no page.
 */
export function listedApproval(whole: Approval, bytes: number, brief = false): Approval {
  if (!brief && bytes <= LIMITS.pageBytes) return whole;
  const omitted: NonNullable<Approval["omitted"]> = [];
  const listed = { ...whole, omitted };
  if (isTooLargeToList(whole.arguments)) {
    listed.arguments = undefined;
    omitted.push("arguments");
  }
  if (isTooLargeToList(whole.context)) {
    listed.context = null;
    omitted.push("context");
  }
  if (isTooLargeToList(whole.capabilities) || isTooLargeToList(whole.otherShells)) {
    listed.otherShells = whole.otherShells?.map((shell) => ({ ...shell, definition: {} }));
    listed.capabilities = whole.capabilities.map((capability) => ({ ...capability, definition: {} }));
    omitted.push("definitions");
  }
  return omitted.length > 0 ? listed : whole;
}
