/** Where a consumer keeps its place: a file, a row of your database, anything that outlives the process. */
export interface Cursor {
  /** Undefined before the first `save`. */
  load(): number | undefined | Promise<number | undefined>;
  save(position: number): void | Promise<void>;
}
