import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { PNG } from "pngjs";
import type { Point, Size } from "./desktop.js";

/** Four bytes a pixel: red, green, blue and one that is unused. */
export interface Frame extends Size {
  pixels: Buffer;
}

/** The pixel of the real screen that lies under the middle of a pixel of the picture. */
export function mapPoint({ x, y }: Point, picture: Size, screen: Size): Point {
  return {
    x: Math.floor(((x + 0.5) * screen.width) / picture.width),
    y: Math.floor(((y + 0.5) * screen.height) / picture.height),
  };
}

/** Each pixel is the mean of those that it covers, so that thin lines of text survive. */
export function pngOf({ pixels, ...screen }: Frame, { width, height }: Size): Promise<Buffer> {
  const png = new PNG({ width, height, colorType: 2, filterType: 1, deflateLevel: 6, deflateStrategy: 0 });
  for (let y = 0, out = 0; y < height; y++) {
    const top = Math.floor((y * screen.height) / height);
    const bottom = Math.max(top + 1, Math.floor(((y + 1) * screen.height) / height));
    for (let x = 0; x < width; x++) {
      const left = Math.floor((x * screen.width) / width);
      const right = Math.max(left + 1, Math.floor(((x + 1) * screen.width) / width));
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0;
        for (let row = top; row < bottom; row++) {
          for (let column = left; column < right; column++) {
            sum += pixels[(row * screen.width + column) * 4 + channel] as number;
          }
        }
        png.data[out++] = sum / ((bottom - top) * (right - left));
      }
      png.data[out++] = 255;
    }
  }
  return buffer(png.pack().pipe(new PassThrough()));
}
