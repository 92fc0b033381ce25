import { expect, it } from "vitest";
import { parseGitUrl } from "./git-url.js";

it.each([
  ["https://git.test/team/pack.git#v1", "https://git.test/team/pack.git", "v1"],
  ["https://sesame@git.test/pack/", "https://git.test/pack/", undefined],
  ["git+https://me:se@sa#me@git.test/pack?token=sesame#a/b", "https://git.test/pack", "a/b"],
  ["ssh://git:sesame@git.test:2222/pack", "ssh://git@git.test:2222/pack", undefined],
  ["git@git.test:team/pack.git#main", "git@git.test:team/pack.git", "main"],
  ["file:///srv/pack/.git", "file:///srv/pack/.git", undefined],
])("reads %s", (source, url, ref) => {
  expect(parseGitUrl(source)).toMatchObject({ url, ref, name: "pack" });
});

it.each(["skills/ferry", "C:\\skills", "./a.b:c", "-x@git.test:pack", "ext::pack"])("takes %s for a path", (source) => {
  expect(parseGitUrl(source)).toBeUndefined();
});
