/** Where each agent keeps its settings and sessions. This imports no analysis, so that quick commands can use it. */
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The folder that a variable names or, without it, a folder in the home folder. */
export const homeOf = (variable: string, usual: string): string => process.env[variable] || join(homedir(), usual);

export const claudeFolder = (): string => resolve(homeOf("CLAUDE_CONFIG_DIR", ".claude"));
export const codexFolder = (): string => resolve(homeOf("CODEX_HOME", ".codex"));
export const geminiFolder = (): string => resolve(homeOf("GEMINI_CLI_HOME", ""), ".gemini");
export const copilotFolder = (): string => resolve(homeOf("COPILOT_HOME", ".copilot"));
