import { RISKS } from "../risks.ts";
import { all, allOrAny, anyFile, butLast, destinations, type Paths, type Program } from "./program.ts";

const afterDashes: Paths = (operands, args) =>
  args.includes("--")
    ? args.slice(args.indexOf("--") + 1)
    : operands.filter((word, at) => at > 0 || /\.\w+$/.test(word));
/** `git show main:src/a.ts` reads a file. */
const revisions: Paths = (operands) => operands.flatMap((word) => /^[\w./^~-]*:(.+)/.exec(word)?.[1] ?? []);
/** `:!path` leaves a path out. */
const pathspecs: Paths = (operands) => operands.filter((word) => !word.startsWith(":"));
const NO_HOOKS = / --no-verify\b| core\.hooksPath=/;
/** Git runs hooks, which may run anything. */
const push = { effect: "push", manner: "opaque" } as const;
const commit = { effect: "commit", manner: "opaque" } as const;

export const GIT_PROGRAMS: readonly Program[] = [
  { names: "git push|clean", when: / -[a-z]*n[a-z]*\b/, manner: "idle", examples: ["git clean -nd"] },
  {
    names: "git push",
    when: / (?:--force|--mirror|-[a-z]*f[a-z]*\b|\+\S)/,
    ...push,
    risk: RISKS.forcePush,
    examples: ["git push -f"],
  },
  {
    names: "git push",
    when: / (?:--delete|-d\b|:\S)/,
    ...push,
    risk: RISKS.deleteRemote,
    examples: ["git push origin :old"],
  },
  { names: "git push", when: NO_HOOKS, ...push, risk: RISKS.skipHooks, examples: ["git push --no-verify"] },
  { names: "git push, git subtree|lfs push, jj git push, hg push, gt submit", ...push, examples: ["git -C app push"] },
  {
    names: "git commit",
    when: / --no-verify\b| -a?n[am]*\b| core\.hooksPath=/,
    ...commit,
    risk: RISKS.skipHooks,
    examples: ["git commit -n -m x"],
  },
  {
    names: "git|jj|hg|svn|sl commit, git|hg|svn ci, jj describe|desc|squash, gt create|modify",
    ...commit,
    examples: ["git commit -m 'drop -n and --no-verify'", "jj describe -m fix", "gt create -am fix"],
  },
  {
    names: "git config",
    when: / core\.hooksPath (?:\/dev\/null|\/tmp|NUL)/,
    risk: RISKS.skipHooks,
    examples: ["git config core.hooksPath /dev/null"],
  },
  { names: "pre-commit|lefthook|husky uninstall", risk: RISKS.skipHooks, examples: ["pre-commit uninstall"] },
  { names: "git add", valued: "--chmod", read: all, lane: "other", manner: "sure", examples: ["git add -A src"] },
  { names: "git config", when: / --(?:unset|add)| \w+\.[\w.-]+ [^-]/, examples: ["git config user.name Dev"] },
  { names: "git diff", when: / --check/, check: "lint", examples: ["git diff --check"] },
  { names: "git show|cat-file", read: revisions, examples: ["git show HEAD:a.ts"] },
  {
    names: "git diff|grep|check-ignore|merge-base|show-ref|config|diff-index|rev-parse",
    lane: "look",
    manner: "asks",
    examples: ["git diff --quiet", "git merge-base HEAD main"],
  },
  {
    names: `git status|log|blame|ls-files|ls-tree|ls-remote|rev-list|describe|shortlog|reflog|for-each-ref|diff-tree|cherry,
      git range-diff|name-rev|symbolic-ref|count-objects|fsck|merge-tree|check-ref-format|whatchanged,
      git stash|worktree|notes list|show, git submodule status`,
    lane: "look",
    examples: ["git status -sb", "git stash list"],
  },
  { names: "git branch", when: / -D\b| --delete --force/, risk: RISKS.loseHistory, examples: ["git branch -D old"] },
  {
    names: "git stash drop|clear, git reflog expire, git filter-branch|filter-repo",
    risk: RISKS.loseHistory,
    examples: ["git stash drop"],
  },
  {
    names: "git branch|tag|remote",
    when: /^(?: -[Cc] \S+| --no-pager)* \w+(?:$| (?:(?<!tag )-[avr]+|-l|--(?:show|list|contains|merged|no-merged|sort|all)|get-url|show))/,
    lane: "look",
    examples: ["git branch -vv", "git tag"],
  },
  {
    names: "git rebase|merge|am",
    when: / --show-current-patch| --edit-todo/,
    lane: "look",
    examples: ["git rebase --show-current-patch"],
  },
  { names: "git apply", when: / --(?:check|stat)/, lane: "look", examples: ["git apply --check a.patch"] },
  { names: "git apply", when: / --cached/, examples: ["git apply --cached a.patch"] },
  {
    names: "git reset",
    when: / --hard/,
    restore: anyFile,
    risk: RISKS.hardReset,
    examples: ["git reset --hard HEAD~1"],
  },
  {
    names: "git clean",
    when: / -[a-zA-Z]*f| --force/,
    valued: "-e",
    delete: allOrAny,
    risk: RISKS.clean,
    examples: ["git clean -fdx"],
  },
  {
    names: "git restore",
    when: /^(?!.* (?:-W|--worktree)).* (?:--staged|-S)\b/,
    examples: ["git restore --staged a.ts"],
  },
  // A new branch where the old one stands leaves the files as they are.
  {
    names: "git checkout|switch",
    when: / (?:-[bBcC]|--create) \S+(?: HEAD| -q| --quiet| --no-track)*$/,
    examples: ["git checkout -B fix", "git switch -c fix"],
  },
  { names: "git checkout", when: / --(?:ours|theirs)\b/, edit: all, examples: ["git checkout --theirs a.ts"] },
  {
    names: "git checkout|restore|switch",
    when: / (?:\.|:\/)$| (?:-f|--force|--discard-changes)\b/,
    restore: anyFile,
    risk: RISKS.discardAll,
    examples: ["git checkout -- .", "git restore ."],
  },
  {
    names: "git restore",
    valued: "-s --source",
    restore: all,
    risk: RISKS.discardSome,
    examples: ["git restore a.ts"],
  },
  {
    names: "git checkout",
    when: / -- |^(?!.* -[bB] ).* (?!v?\d)\S+\.[a-zA-Z]\w{0,5}$/,
    restore: afterDashes,
    risk: RISKS.discardSome,
    examples: ["git checkout HEAD -- a.ts", "git checkout src/a.ts"],
  },
  { names: "git reset", when: / --(?:keep|merge)/, edit: anyFile, examples: ["git reset --keep HEAD~1"] },
  {
    names: "git worktree remove",
    when: / -f\b| --force/,
    risk: RISKS.discardSome,
    examples: ["git worktree remove -f ../fix"],
  },
  {
    names: "git stash push",
    when: / -- \S| \S+\.\w+$/,
    valued: "-m",
    edit: pathspecs,
    examples: ["git stash push -- a.ts"],
  },
  { names: "git rm", when: / --cached/, examples: ["git rm --cached a.ts"] },
  { names: "git rm", delete: all, examples: ["git rm -r old"] },
  {
    names: "git rebase|merge",
    when: / --continue/,
    edit: anyFile,
    effect: "commit",
    examples: ["git rebase --continue"],
  },
  {
    names: "git merge|cherry-pick|revert|am",
    when: / --(?:abort|quit)/,
    edit: anyFile,
    examples: ["git merge --abort"],
  },
  { names: "git mv", delete: butLast, write: destinations, examples: ["git mv a.ts b.ts"] },
  { names: "git merge", edit: anyFile, effect: "merge", examples: ["git merge main"] },
  { names: "git cherry-pick|revert|am", edit: anyFile, effect: "commit", examples: ["git cherry-pick abc123"] },
  {
    names: "git checkout|switch|pull|rebase|apply|stash|bisect, git submodule update|add, gh pr checkout",
    edit: anyFile,
    examples: ["git checkout -b fix origin/other", "git stash pop"],
  },
  {
    names: "git clone, gh repo clone",
    valued: "-b --branch --depth",
    write: ([from = "", to]) => [to ?? from.replace(/^.*\/|\.git$/g, "")],
    examples: ["git clone url/app.git"],
  },
  { names: "git", examples: ["git fetch origin", "git reset --soft HEAD~1", "git tag v1"] },

  { names: "gh pr checks, gh run watch|view", lane: "look", manner: "polls", examples: ["gh pr checks 12"] },
  {
    names: "gh pr merge",
    when: / --admin/,
    effect: "merge",
    risk: RISKS.overrideProtection,
    examples: ["gh pr merge 12 --admin"],
  },
  { names: "gh pr merge, glab mr merge", effect: "merge", examples: ["gh pr merge 12 --squash"] },
  { names: "gh pr create, glab mr create", effect: "pull-request", examples: ["gh pr create --fill"] },
  { names: "gh release create|upload", effect: "publish", examples: ["gh release create v1"] },
  { names: "gh repo delete", risk: RISKS.destroy, examples: ["gh repo delete shop --yes"] },
  { names: "gh pr|issue comment|review, gh issue create", effect: "message", examples: ["gh pr comment 12 -b done"] },
  {
    names:
      "gh pr|issue|release|repo|label|gist|secret|variable create|edit|close|reopen|ready|delete|set, gh run|workflow run|rerun|cancel",
    effect: "record",
    examples: ["gh issue close 7"],
  },
  {
    names: "gh api",
    when: /(?:-X ?|--method[ =])(?:DELETE|PUT) .*\/protection/,
    effect: "record",
    risk: RISKS.overrideProtection,
    examples: ["gh api -X DELETE repos/a/b/branches/main/protection"],
  },
  {
    names: "gh api",
    when: /\/(?:comments|replies)\b.* -[fF] body=/,
    effect: "message",
    examples: ["gh api repos/a/b/issues/1/comments -f body=hello"],
  },
  {
    names: "gh api",
    when: /(?:-X ?|--method[ =])(?:POST|PUT|PATCH|DELETE)|=\s*mutation|^(?!.*(?:graphql|GET)).* -[fF] /,
    effect: "record",
    examples: ["gh api repos/a/b/labels -f name=bug"],
  },
  { names: "gh|glab", lane: "look", examples: ["gh pr view 12", "gh api repos/a/b"] },
];
