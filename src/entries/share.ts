export { type Export, type ExportFormat, type ExportOptions, exportSession } from "../share/export.ts";
