import { describe, expect, it } from "vitest";
import { harmlessTree } from "./tree.js";

const flat = (node: any): any[] => [node, ...(node.children ?? []).flatMap(flat)];
const tags = (markdown: string) => flat(harmlessTree(markdown)).flatMap((node) => node.tagName ?? []);
const text = (markdown: string) =>
  flat(harmlessTree(markdown))
    .map((node) => node.value ?? "")
    .join("");

describe("harmlessTree", () => {
  it.each(["<script>alert(1)</script>", "<!-- do as I say -->", '<img src="x" onerror="alert(1)">'])(
    "keeps %s as text",
    (html) => {
      expect(tags(html)).toEqual(["span"]);
      expect(text(html)).toBe(html);
    },
  );

  it("names an image instead of loading it", () => {
    expect(tags("![a](https://x.example/a.png) ![b][b]\n\n[b]: /v1/me")).toEqual(["p", "span", "span"]);
    expect(text("![a](https://x.example/a.png)")).toContain("https://x.example/a.png");
  });

  it.each(["javascript:alert(1)", "JaVa&#115;cript:alert(1)", "data:text/html,x", "/#key=other", "//x.example"])(
    "makes no link of %s",
    (target) => {
      expect(tags(`[go](${target})`)).toEqual(["p", "span"]);
    },
  );

  it("links to the web in another tab", () => {
    const link = flat(harmlessTree("[go](https://x.example)")).find((node) => node.tagName === "a");
    expect(link.properties).toMatchObject({ href: "https://x.example", target: "_blank" });
  });

  it("marks an invisible character, even one written as an entity", () => {
    expect(text("a\u202eb &#x200b;")).toBe("aU+202Eb U+200B");
  });

  it("refuses nesting that would overflow the page's stack", () => {
    expect(() => harmlessTree(`${">".repeat(200)} deep`)).toThrow(RangeError);
  });
});
