import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserWindow } from "../browser/window.js";
import type { Desktop, Direction } from "./desktop.js";

const NOTCH: Record<Direction, [number, number]> = { up: [0, -100], down: [0, 100], left: [-100, 0], right: [100, 0] };

/** A browser's page as a desktop. It has no address bar, so the only way on is through the page. */
export function pageDesktop(window: BrowserWindow): Desktop {
  return {
    notes: window.notes,
    async screenshot(): Promise<Buffer> {
      await window.settle();
      let last = await window.page.screenshot();
      for (let tries = 0; tries < 10; tries++) {
        await sleep(100);
        const next = await window.page.screenshot();
        if (next.equals(last)) break;
        last = next;
      }
      return last;
    },
    click: ({ x, y }, button, clickCount) => window.page.mouse.click(x, y, { button, clickCount }),
    async drag(from, to): Promise<void> {
      const { mouse } = window.page;
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(to.x, to.y, { steps: 10 });
      await mouse.up();
    },
    async scroll({ x, y }, direction, notches): Promise<void> {
      const [across, down] = NOTCH[direction];
      await window.page.mouse.move(x, y);
      await window.page.mouse.wheel(across * notches, down * notches);
    },
    async type(text): Promise<void> {
      const { keyboard } = window.page;
      for (const piece of text.split(/(\t)/)) await (piece === "\t" ? keyboard.press("Tab") : keyboard.type(piece));
    },
    press: (keys) => window.page.keyboard.press(keys.map(({ name }) => name).join("+")),
  };
}
