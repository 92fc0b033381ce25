import { setTimeout as sleep } from "node:timers/promises";
import { type Key, keysymOf } from "../screens/keys.js";
import type { Visit } from "../screens/visit.js";
import type { Button, Desktop, Direction, Point, Size } from "./desktop.js";
import { mapPoint, pngOf } from "./picture.js";
import type { Rfb } from "./rfb.js";

const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 4 };
const WHEEL: Record<Direction, number> = { up: 8, down: 16, left: 32, right: 64 };
const QUIET_MS = 400;
/** A screen that never rests, as with a video, is shown as it is. */
const SETTLE_MS = 3000;

export class VncDesktop implements Desktop {
  readonly notes: string[] = [];

  constructor(
    protected readonly rfb: Rfb,
    private readonly size: Size,
    protected readonly visit: Visit,
  ) {}

  async screenshot(): Promise<Buffer> {
    await this.settle();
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

  async type(text: string): Promise<void> {
    for (const character of text) await this.press([{ name: character, keysym: keysymOf(character) }]);
  }

  async press(keys: Key[]): Promise<void> {
    for (const { keysym } of keys) this.rfb.key(keysym, true);
    for (const { keysym } of keys.toReversed()) this.rfb.key(keysym, false);
    await this.pause(4);
  }

  protected async settle(): Promise<void> {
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
