import { setTimeout as sleep } from "node:timers/promises";
import { type Key, keysIn, keysymOf } from "../screens/keys.js";
import type { Visit } from "../screens/visit.js";
import type { Button, Desktop, Direction, Point, Size } from "./desktop.js";
import { mapPoint, pngOf } from "./picture.js";
import type { Rfb } from "./rfb.js";

const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 4 };
const WHEEL: Record<Direction, number> = { up: 8, down: 16, left: 32, right: 64 };
const ASCII = /^\p{ASCII}*$/u;
const SHIFT = 0xffe1;
/** Typed as on a US keyboard. Without Shift, an X server takes "(" from a key that FreeRDP does not know. */
const SHIFTED = /^[A-Z~!@#$%^&*()_+{}|:"<>?]$/;
const QUIET_MS = 400;
/** A screen that never rests, as with a video, is shown as it is. */
const SETTLE_MS = 3000;

export class VncDesktop implements Desktop {
  readonly notes: string[] = [];

  constructor(
    protected readonly rfb: Rfb,
    private readonly size: Size,
    private readonly visit: Visit,
  ) {}

  async screenshot(): Promise<Buffer> {
    await this.#settle();
    return pngOf(this.rfb.frame, this.size);
  }

  async click(at: Point, button: Button, count: number): Promise<void> {
    await this.#tap(at, BUTTONS[button], count);
  }

  async scroll(at: Point, direction: Direction, notches: number): Promise<void> {
    await this.#tap(at, WHEEL[direction], notches);
  }

  async drag(from: Point, to: Point): Promise<void> {
    await this.#point(from, 0);
    for (let step = 0; step <= 10; step++) {
      const along = (start: number, end: number): number => Math.round(start + ((end - start) * step) / 10);
      await this.#point({ x: along(from.x, to.x), y: along(from.y, to.y) }, BUTTONS.left);
    }
    await this.#point(to, 0);
  }

  /** A line that goes beyond ASCII is pasted if it can be: an X server has few spare keys to give such characters. */
  async type(text: string): Promise<void> {
    for (const piece of text.split(/([\n\t])/)) {
      if (ASCII.test(piece)) await this.#strike(piece);
      else if (!(await this.#paste(piece))) await this.typeUnpasted(piece);
    }
  }

  async press(keys: Key[]): Promise<void> {
    const keysyms = new Set(keys.flatMap(({ name, keysym }) => (SHIFTED.test(name) ? [SHIFT, keysym] : [keysym])));
    for (const keysym of keysyms) this.rfb.key(keysym, true);
    for (const keysym of [...keysyms].reverse()) this.rfb.key(keysym, false);
    await this.pause(4);
  }

  protected async typeUnpasted(text: string): Promise<void> {
    await this.#strike(text);
    this.note("Characters beyond ASCII were sent as keys, which some desktops drop. Check that they arrived.");
  }

  protected note(text: string): void {
    if (!this.notes.includes(text)) this.notes.push(text);
  }

  async #strike(text: string): Promise<void> {
    for (const character of text) {
      await this.press([{ name: character, keysym: keysymOf(character) }]);
      // The server may have changed its key map for it, and programs need time to read the new one.
      if (!ASCII.test(character)) await this.pause(40);
    }
  }

  async #paste(text: string): Promise<boolean> {
    const { clipboard } = this.rfb;
    if (!clipboard.available) return false;
    clipboard.offer(text);
    await this.pause(500);
    await this.press(keysIn("Shift+Insert") as Key[]);
    for (let waited = 0; waited < SETTLE_MS && !clipboard.taken; waited += 50) await this.pause(50);
    if (!clipboard.taken) {
      // Withdrawn, so that a late paste cannot enter it twice.
      clipboard.offer("");
      return false;
    }
    await this.#settle();
    this.note("Text beyond ASCII was pasted. Check that it arrived.");
    return true;
  }

  async #settle(): Promise<void> {
    const began = performance.now();
    for (let changedAt = began; ; await this.pause(50)) {
      const { changes } = this.rfb;
      await this.rfb.refresh();
      const now = performance.now();
      if (this.rfb.changes > changes) changedAt = now;
      if (now - changedAt >= QUIET_MS || now - began >= SETTLE_MS) return;
    }
  }

  /** Programs miss events that arrive in the same instant. */
  protected pause(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.visit.signal });
  }

  async #tap(at: Point, buttons: number, count: number): Promise<void> {
    await this.#point(at, 0);
    for (let done = 0; done < count; done++) {
      await this.#point(at, buttons);
      await this.#point(at, 0);
    }
  }

  async #point(at: Point, buttons: number): Promise<void> {
    this.rfb.pointer(mapPoint(at, this.size, this.rfb.frame), buttons);
    await this.pause(20);
  }
}
