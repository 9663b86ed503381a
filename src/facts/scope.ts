import type { CheckPlan, CheckScope } from "./facts.ts";
import { isCodeFile, type Location, resolvePath } from "./paths.ts";
import { operandsOf, valuesOf } from "./shell/arguments.ts";

const PICKS = `-k -t -g -m -e -run -R -skip --run --grep --filter --tests --testNamePattern --test-name-pattern --example
  --testPathPattern --testPathPatterns -Dtest --test --only --tag`;
const LEAVES_OUT = "--deselect --ignore --ignore-glob --exclude --testPathIgnorePatterns --skip --grep-invert";
const PACKAGES = "--package -pl --project";
const SETTINGS = `-o -n -j -p -r -f -W -I -L -count -timeout -tags -parallel -coverprofile -bench --config --reporter --timeout
  --maxWorkers --workers --format --tb --features --target --configuration --rootdir --environment --pool --ext --cov`;
const VALUED = `${PICKS} ${LEAVES_OUT} ${PACKAGES} ${SETTINGS}`;
/** Sub-commands, and names for everything. */
const EVERYTHING =
  /^(?:run|check|lint|ci|clean|verify|build|install|package|compile|discover|test|\d+|\w+=.*|.*\.sln)$/;
const SETTINGS_FILE = /config\.\w+$|\.(?:ini|toml|cfg|xml)$/;
/** A filter that leaves some checks out starts with this. */
const WITHOUT = "not ";

/** What a check covers, from the words after its runner's name. */
export function scopeOf(args: readonly string[], location: Location, packages: readonly string[]): CheckScope {
  if (args.length === 0) return { folder: location.folder, targets: packages, filters: [] };
  const paths = operandsOf(args, VALUED)
    .filter((word) => !EVERYTHING.test(word) && !SETTINGS_FILE.test(word))
    .map((word) =>
      /^\w+(?:\.\w+){2,}$/.test(word) && !isCodeFile(word)
        ? word
        : resolvePath(word.replace(/\/?\.\.\.$/, "") || ".", location),
    );
  return {
    folder: location.folder,
    targets: [...packages, ...valuesOf(args, `${PACKAGES} -p`), ...(paths.includes(location.folder) ? [] : paths)],
    filters: [
      ...valuesOf(args, PICKS).filter((value) => !packages.includes(value)),
      ...valuesOf(args, LEAVES_OUT).map((value) => WITHOUT + value),
    ],
  };
}

export const leavesOut = ({ scope }: CheckPlan): boolean => scope.filters.some((filter) => filter.startsWith(WITHOUT));

const LANGUAGES = [
  /^(?:py|unittest|tox|nox|mypy|ruff|flake8|manage)/,
  /^(?:npm|pnpm|yarn|bun|node|jest|vitest|mocha|tsc|eslint|biome|turbo|nx|playwright|vite|next)/,
  /^go/,
  /^cargo/,
  /^(?:mvn|gradle|javac)/,
  /^(?:rspec|rails|rubocop)/,
  /^(?:php|composer|pest|artisan)/,
  /^dotnet/,
];

const languageOf = ({ runner }: CheckPlan): number => LANGUAGES.findIndex((runners) => runners.test(runner));
const within = (path: string, folder: string): boolean =>
  folder === "." || (path.startsWith(folder) && /^(?:$|[/:.])/.test(path.slice(folder.length)));
/** A project's folder of tests usually holds them all. */
const ALL_TESTS = /(?:^|\/)(?:tests?|spec)$/;

const IN_BROWSER = /^(?:playwright|cypress)/;
const IN_NODE = /^(?:jest|vitest|mocha)/;

/** Whether both runners are known, and cannot run each other's checks. */
export function runApart(first: CheckPlan, second: CheckPlan): boolean {
  const [one, other] = [languageOf(first), languageOf(second)];
  const either = (runners: RegExp): boolean => runners.test(first.runner) || runners.test(second.runner);
  return (one >= 0 && other >= 0 && one !== other) || (either(IN_BROWSER) && either(IN_NODE));
}

/** Whether `later` checks everything that `earlier` did, as far as their commands show. */
export function covers(later: CheckPlan, earlier: CheckPlan): boolean {
  if (later.kind !== earlier.kind || runApart(later, earlier)) return false;
  if (!later.scope.filters.every((filter) => earlier.scope.filters.includes(filter))) return false;
  const reach = ({ scope }: CheckPlan): readonly string[] =>
    scope.targets.length === 0 ||
    (scope.targets.length === 1 && scope.targets[0]!.replace(ALL_TESTS, "") === scope.folder.replace(/^\.$/, ""))
      ? [scope.folder]
      : scope.targets;
  return reach(earlier).every((target) => reach(later).some((wider) => within(target, wider)));
}
