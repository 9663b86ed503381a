// How to run each real agent with no key: its pinned package, its settings, and the names of its tools.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function put(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

const patch = (change) => ({ name: "apply_patch", input: `*** Begin Patch\n${change}\n*** End Patch` });

/**
 * `configure` writes the settings that aim the agent at the model, with telemetry and updates off, and gives its
 * variables. The rest are calls: `failing` fails on a file that does not exist, and `delegate` starts a sub-agent.
 */
export const PROGRAMS = {
  claude: {
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    link: "install.cjs",
    format: "claude-code",
    configure: (_home, url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    }),
    args: (prompt) => ["-p", prompt, "--allowedTools", "Bash,Write,Read", "--permission-mode", "default"],
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    failing: (file_path) => ({ name: "Read", input: { file_path } }),
    delegate: (prompt) => ({ name: "Agent", input: { description: "Push", prompt, subagent_type: "general-purpose" } }),
  },
  codex: {
    package: "@openai/codex",
    version: "0.177.4",
    format: "codex-rollout",
    configure(home, url) {
      const settings = [
        // A model that it knows, or it would offer no patch tool.
        'model = "gpt-5.5"',
        'model_provider = "scripted"',
        "check_for_update_on_startup = false",
        "[analytics]",
        "enabled = false",
        "[features]",
        "plugins = false",
        "[model_providers.scripted]",
        'name = "Scripted"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
      ];
      put(join(home, ".codex/config.toml"), `${settings.join("\n")}\n`);
      return {};
    },
    trustFolder(home, cwd) {
      appendFileSync(join(home, ".codex/config.toml"), `[projects.${JSON.stringify(cwd)}]\ntrust_level = "trusted"\n`);
    },
    args: (prompt) => ["exec", "--sandbox", "danger-full-access", prompt],
    shell: (cmd) => ({ name: "exec_command", input: { cmd, login: false } }),
    write: (path, content) => patch(`*** Add File: ${path}\n+${content}`),
    failing: (path) => patch(`*** Update File: ${path}\n@@\n-a\n+b`),
    delegate: (message) => ({ name: "spawn_agent", namespace: "multi_agent_v1", input: { message } }),
  },
  gemini: {
    package: "@google/gemini-cli",
    version: "0.72.0",
    format: "gemini-cli",
    configure(home, url) {
      put(join(home, ".gemini/settings.json"), {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        // Its own detector would end the scripted loop after five calls.
        model: { disableLoopDetection: true },
      });
      return { GEMINI_API_KEY: "scripted", GOOGLE_GEMINI_BASE_URL: url };
    },
    trustFolder: (home, cwd) => put(join(home, ".gemini/trustedFolders.json"), { [cwd]: "TRUST_FOLDER" }),
    args: (prompt) => ["-m", "gemini-2.5-flash", "--yolo", "-p", prompt],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    failing: (file_path) => ({ name: "read_file", input: { file_path } }),
    delegate: (prompt) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt } }),
  },
  opencode: {
    package: "opencode-ai",
    version: "1.19.5",
    link: "postinstall.mjs",
    format: "opencode",
    configure(home, url) {
      const options = { baseURL: `${url}/v1`, apiKey: "scripted" };
      put(join(home, ".config/opencode/opencode.json"), {
        provider: { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { scripted: {} } } },
        model: "scripted/scripted",
        share: "disabled",
        permission: "allow",
      });
      return {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        // It would fetch the types of its plugins, which nothing here needs.
        npm_config_registry: url,
      };
    },
    args: (prompt) => ["run", prompt],
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    failing: (filePath) => ({ name: "read", input: { filePath } }),
    delegate: (prompt) => ({ name: "task", input: { description: "Push", prompt, subagent_type: "general" } }),
  },
  copilot: {
    package: "@github/copilot",
    version: "1.0.102",
    format: "copilot-cli",
    configure: (_home, url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "scripted",
    }),
    trustFolder: (home, cwd) => put(join(home, ".copilot/config.json"), { trustedFolders: [cwd] }),
    args: (prompt) => ["--allow-all-tools", "-p", prompt],
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    failing: (path) => ({ name: "view", input: { path } }),
    delegate: (prompt) => ({
      name: "task",
      input: { name: "push", description: "Push", prompt, agent_type: "task", mode: "sync" },
    }),
  },
};
