/** Each key's name in the browser, its X keysym, and the other names that models give it. */
const NAMED: [string, number, ...string[]][] = [
  ["Enter", 0xff0d, "return"],
  ["Tab", 0xff09],
  ["Escape", 0xff1b, "esc"],
  ["Backspace", 0xff08],
  ["Delete", 0xffff, "del"],
  ["Insert", 0xff63, "ins"],
  ["Home", 0xff50],
  ["End", 0xff57],
  ["PageUp", 0xff55, "prior", "pgup"],
  ["PageDown", 0xff56, "next", "pgdn"],
  ["ArrowLeft", 0xff51, "left"],
  ["ArrowUp", 0xff52, "up"],
  ["ArrowRight", 0xff53, "right"],
  ["ArrowDown", 0xff54, "down"],
  ["ContextMenu", 0xff67, "menu"],
  ["PrintScreen", 0xff61, "print"],
  ["Space", 0x20],
  ["+", 0x2b, "plus"],
  ["-", 0x2d, "minus"],
  ["Shift", 0xffe1],
  ["Control", 0xffe3, "ctrl"],
  ["Alt", 0xffe9, "option"],
  ["Meta", 0xffeb, "super", "win", "windows", "cmd", "command"],
  ...Array.from({ length: 12 }, (_, index): [string, number] => [`F${index + 1}`, 0xffbe + index]),
];

export interface Key {
  name: string;
  keysym: number;
}

export const KEYS_HELP = 'One key or a combination, such as "Enter", "ArrowDown" or "Control+a".';

/** The keys of "ctrl+shift+t", in the order in which they go down. Undefined if one is unknown. */
export function keysIn(combination: string): Key[] | undefined {
  const parts = combination.split(/\+(?!$)/).map((part) => part.trim() || part);
  const named = parts.map(namedKey);
  const shifted = named.some((key) => key?.name === "Shift");
  const keys = parts.map((part, index) => {
    if (named[index] || !/^[\x20-\x7e]$/.test(part)) return named[index];
    // "Control+A" means the A key, and Shift only where it is named.
    const name = parts.length === 1 ? part : shifted ? part.toUpperCase() : part.toLowerCase();
    return { name, keysym: keysymOf(name) };
  });
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

function namedKey(text: string): Key | undefined {
  const wanted = text.toLowerCase().replace(/(?<=\w)[_ -](?=\w)/g, "");
  const row = NAMED.find(([name, , ...others]) => name.toLowerCase() === wanted || others.includes(wanted));
  return row && { name: row[0], keysym: row[1] };
}

export function keysymOf(character: string): number {
  if (character === "\n") return 0xff0d;
  if (character === "\t") return 0xff09;
  const point = character.codePointAt(0) as number;
  return point < 0x100 ? point : 0x1000000 + point;
}
