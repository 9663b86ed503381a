/** Home folders, which give away a person's name. */

const raw = String.raw;
const USER = raw`[\p{L}\p{N}_](?:[\p{L}\p{N}_.@-]{0,62}[\p{L}\p{N}_])?`;
/** A slash or a backslash, also as JSON and URLs escape them. */
const SLASH = raw`(?:\\{0,4}/|\\{1,8}|%2[Ff]|%5[Cc])`;
/** What is above the home folders and goes with them: a drive, or where one is mounted. */
const ABOVE = raw`(?:\b[A-Za-z](?::|%3A)|(?<![\w.-])(?:/mnt/[a-z]|/[a-z]|/var|/System/Volumes/Data))`;
/** On Windows, the folder's name may hold spaces. */
const SPACED = raw`(?:(?: \p{Lu}[\p{L}.]{0,30}){1,2}(?=[\\/])|(?: ${USER}){1,2}(?=\\))?`;
const FOLDER = raw`(?<above>${ABOVE})?${SLASH}(?<parent>home|[Uu]sers)${SLASH}(?<user>${USER}${SPACED})`;
/** Claude Code and others name a project's folder after its path, with dashes for all but letters and digits. */
const DASHED = raw`(?:(?<![\p{L}\p{N}-])(?:[A-Za-z]-)?-(?:home|Users)|(?<=[\w-])-Users|(?<=projects/)Users)-(?<dashed>[\p{L}\p{N}][\p{L}\p{N}-]{0,250})`;
const HOME = new RegExp(raw`${FOLDER}|${DASHED}|(?<![\w.~)\]}-])/root(?=/)`, "gu");
const MAY_HOLD_HOME = /(?:home|[Uu]sers)[/\\%-]|\/root\//;

const PATH_BEFORE = /[^\s"'`=(,]*$/;
/** A project's own folder or a web site's page can be called `home` too. */
const IN_PROJECT =
  /^https?:(?!.*@fs)|(?:^|[/\\])(?:src|app|apps|lib|pages|views|routes|components|features|api|v\d|@|\.)(?:[/\\]|$)/;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte|html|s?css|json|md|py|go|rs|png|svg)$/;
const MOST_NAME_PARTS = 4;

/** Replaces home folders by one name. It remembers the users' names, to know them where a path is spelled with dashes. */
export class Homes {
  readonly users = new Set<string>();
  readonly #home: string;

  constructor(home = "~") {
    this.#home = home;
  }

  learn(text: string): void {
    this.mask(text, () => {});
  }

  mask(text: string, onHome: () => void): string {
    if (!MAY_HOLD_HOME.test(text)) return text;
    return text.replace(HOME, (whole: string, above, parent, user, dashed, at: number) => {
      if (user !== undefined) {
        const path = PATH_BEFORE.exec(text.slice(Math.max(0, at - 100), at))![0];
        const slug = user.replace(/[^\p{L}\p{N}]/gu, "-");
        if (!isHome(path, above !== undefined, parent, user) && !(this.users.has(slug) && parent !== "users"))
          return whole;
        this.users.add(slug);
      }
      onHome();
      return dashed === undefined ? this.#home : `~${this.#afterName(dashed)}`;
    });
  }

  /**
   * Nothing marks where the name ends in `ada-lovelace-project`. Unless it is known, only a third part or later is
   * kept.
   */
  #afterName(dashed: string): string {
    const parts = dashed.split("-");
    for (let count = MOST_NAME_PARTS; count > 0; count--) {
      const name = parts.slice(0, count).join("-");
      if (this.users.has(name)) return dashed.slice(name.length);
    }
    return parts.length > 2 ? `-${parts.at(-1)}` : "";
  }
}

function isHome(pathBefore: string, onDrive: boolean, parent: string, user: string): boolean {
  if (parent === "users") return onDrive;
  return onDrive || !(SOURCE_FILE.test(user) || IN_PROJECT.test(pathBefore));
}
