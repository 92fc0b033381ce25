const REDACTED = "[redacted]";

/** Removes secret values from what a tool sends back, in each of the forms in which a server commonly echoes one. */
export class Redactor {
  readonly #forms = new Set<string>();
  #pattern: RegExp | undefined;

  add(secret: string): void {
    const bytes = Buffer.from(secret);
    const encoded = encodeURIComponent(secret);
    const forms = [
      secret,
      secret.trim(),
      encoded,
      encoded.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase()),
      new URLSearchParams({ s: secret }).toString().slice("s=".length),
      JSON.stringify(secret).slice(1, -1),
      JSON.stringify(secret).slice(1, -1).replaceAll("/", "\\/"),
      bytes.toString("base64").replace(/=+$/, ""),
      bytes.toString("base64url"),
    ];
    for (const form of forms) if (form !== "") this.#forms.add(form);
    // The longest first, so that a secret that holds another is removed whole.
    const all = [...this.#forms].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(all.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, REDACTED) : text;
  }

  /** On parsed JSON, so that no escape in its text can hide a value. */
  json(value: unknown): unknown {
    if (this.#forms.size === 0 || value === null) return value;
    if (typeof value === "string") return this.text(value);
    if (typeof value === "number") return this.#forms.has(String(value)) ? REDACTED : value;
    if (Array.isArray(value)) return value.map((entry) => this.json(entry));
    if (typeof value !== "object") return value;
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [this.text(key), this.json(entry)]));
  }
}
