import { InputError, messageOf } from "../trace/input-error.ts";
import type { Model } from "./model.ts";

export function parseModel(text: string, fileName: string): Model {
  try {
    return JSON.parse(text) as Model;
  } catch (error) {
    throw new InputError(`${fileName} is not a model file: ${messageOf(error)}`);
  }
}
