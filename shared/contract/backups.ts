import * as z from "zod";

export const BackupQuery = z.object({ cursor: z.string().max(2000).optional() });
export type BackupQuery = z.infer<typeof BackupQuery>;

export const BackupPage = z
  .object({
    text: z.string().describe("The next piece of the file. It may begin or end within a line."),
    position: z.int().describe("How many events the pieces so far hold."),
    size: z.int().describe("How many events the whole backup holds."),
    nextCursor: z.string().nullable(),
  })
  .meta({ id: "BackupPage" });
export type BackupPage = z.infer<typeof BackupPage>;
