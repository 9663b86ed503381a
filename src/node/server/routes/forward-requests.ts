import { z } from "zod";
import {
  type ForwardedBatch,
  type ForwardedFile,
  LONGEST_PATH,
  MACHINE_NAME,
  MOST_FILES_ASKED,
} from "../../../live/forwarding.ts";
import { FORMATS } from "../../../trace/formats/index.ts";
import { parseBody } from "./review-requests.ts";

const short = z.string().min(1).max(200);

const file = z.object({
  machine: z.string().regex(MACHINE_NAME),
  key: short,
  path: z
    .string()
    .max(LONGEST_PATH)
    .regex(/^[^\p{Cc}\p{Cs}]+$/u),
});

const files = z.object({ files: z.array(file).max(MOST_FILES_ASKED) });

const batch = file.extend({
  format: z.enum(
    FORMATS.map(({ id }) => id),
    "this server does not know that format. Update it",
  ),
  from: short.nullable(),
  to: z.object({
    version: z.literal(1),
    count: z.int().min(0),
    hash: short,
    stamp: short.optional(),
    inherited: z
      .object({
        records: z.int(),
        session: short,
        open: z.boolean(),
        origins: z.array(z.tuple([short, z.int()])).optional(),
      })
      .optional(),
  }),
  replaces: z.boolean(),
  age: z.int().min(0),
  events: z.array(z.unknown()),
});

export const filesIn = (body: string): ForwardedFile[] => parseBody(files, body).files;
export const batchIn = (body: string): ForwardedBatch => parseBody(batch, body);
