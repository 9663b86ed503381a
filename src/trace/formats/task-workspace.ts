const TRACE = /(?<=^|\/)trace\/trace\.jsonl$/;
/** The workspace that a path lies in, and the rest of the path, going by a workspace's own names. */
const INSIDE = /^(.*?)(?<=^|\/)((?:meta|state|profile)\.json|(?:ctrlflow|dataflow|task\.lock)\/.*)$/s;
/** The driver's root folder, which holds `tasks/ID/`. */
const BESIDE = /^(.*?)(?<=^|\/)(?:history\.jsonl|config\.yaml|templates\/[^/]*)$/s;

/** The files that say what a trace from pymh leaves out: the goal, the profile and the plans. */
export const COMPANION = /^(?:meta\.json|profile\.json|ctrlflow\/task-graph\.yaml|ctrlflow\/plans\/v\d+\.yaml)$/;

/** The workspace, with its closing slash, if `path` is where a workspace keeps its trace. */
export function workspaceOf(path: string): string | undefined {
  return TRACE.test(path) ? path.replace(TRACE, "") : undefined;
}

/**
 * Leaves out the files of task workspaces that are not traces. Each trace carries, as `companions`,
 * those that its panel can use. Names have forward slashes.
 */
export function gatherWorkspaces<File extends { name: string }>(
  files: readonly File[],
): (File & { companions?: File[] })[] {
  const inside = files.map(({ name }) => INSIDE.exec(name));
  const workspaces = new Map(
    inside.flatMap((match) => (match?.[2]?.startsWith("ctrlflow/") ? [[match[1]!, [] as File[]]] : [])),
  );
  if (workspaces.size === 0) return [...files];
  const roots = new Set([...workspaces.keys()].map((workspace) => workspace.replace(/(tasks\/)?[^/]*\/$/, "")));
  const traces = files.filter((file, index) => {
    const [, workspace, rest] = inside[index] ?? [];
    const companions = workspaces.get(workspace!);
    if (companions && COMPANION.test(rest!)) companions.push(file);
    return !companions && !roots.has(BESIDE.exec(file.name)?.[1] as string);
  });
  return traces.map((file) => {
    const companions = workspaces.get(workspaceOf(file.name)!);
    return companions ? { ...file, companions } : file;
  });
}
