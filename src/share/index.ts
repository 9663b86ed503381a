export { maskDeep, maskText } from "../trace/mask.ts";
export { type Export, type ExportFormat, type ExportOptions, exportSession } from "./export.ts";
