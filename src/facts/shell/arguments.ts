/** The options of a program that take a value, apart by spaces: "-C --prefix". */
export type Valued = string;

const sets = new Map<Valued, Set<string>>();

function takesValue(option: string, valued: Valued): boolean {
  let set = sets.get(valued);
  if (!set) {
    set = new Set(valued.split(/\s+/));
    sets.set(valued, set);
  }
  return set.has(option);
}

const isOption = (word: string): boolean => word.length > 1 && (word[0] === "-" || word[0] === "+");

/** The index of the first operand at or after `from`. */
export function skipOptions(words: readonly string[], from: number, valued: Valued = ""): number {
  let at = from;
  while (at < words.length && isOption(words[at]!)) at += takesValue(words[at]!, valued) ? 2 : 1;
  return at;
}

export function operandsOf(args: readonly string[], valued: Valued = ""): string[] {
  const operands: string[] = [];
  for (let at = skipOptions(args, 0, valued); at < args.length; at = skipOptions(args, at + 1, valued)) {
    if (args[at] !== "") operands.push(args[at]!);
  }
  return operands;
}

/** The values given to some options, as `-o value` or `--output=value`. */
export function valuesOf(args: readonly string[], options: Valued): string[] {
  const values: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at]!;
    if (word[0] !== "-") continue;
    const sign = word.indexOf("=");
    if (!takesValue(sign < 0 ? word : word.slice(0, sign), options)) continue;
    const value = sign < 0 ? args[at + 1] : word.slice(sign + 1);
    if (value !== undefined) values.push(value);
  }
  return values;
}

/**
 * A table whose rows are named by a program and up to two sub-commands. "npm|pnpm add|i, yarn add" names five.
 * Rows of one name are kept in their order.
 */
export class ByName<Row extends { names: string }> {
  readonly #rows = new Map<string, Row[]>();
  readonly #prefixes = new Set<string>();

  /** Spelling out every name would take a tenth of a hook's time, so a program's are spelt out when it is first met. */
  readonly #unmet = new Map<string, [row: Row, subcommands: string[]][]>();

  constructor(rows: readonly Row[]) {
    for (const row of rows) {
      for (const name of row.names.split(",")) {
        const subcommands = name.trim().split(" ");
        for (const program of subcommands.shift()!.split("|")) {
          if (!this.#unmet.has(program)) this.#unmet.set(program, []);
          this.#unmet.get(program)!.push([row, subcommands]);
        }
      }
    }
  }

  #meet(program: string): void {
    const names = this.#unmet.get(program);
    if (!names) return;
    this.#unmet.delete(program);
    for (const [row, subcommands] of names) {
      let keys = [program];
      for (const choices of subcommands) {
        for (const key of keys) this.#prefixes.add(key);
        keys = keys.flatMap((key) => choices.split("|").map((choice) => `${key} ${choice}`));
      }
      for (const key of keys) this.#rows.set(key, [...(this.#rows.get(key) ?? []), row]);
    }
  }

  has(program: string): boolean {
    this.#meet(program);
    return this.#rows.has(program) || this.#prefixes.has(program);
  }

  /** The first row of the longest name that `accepts` takes. `end` is the index of the word after that name. */
  find(
    name: string,
    words: readonly string[],
    valued: Valued | undefined,
    accepts: (row: Row) => boolean,
    end = 1,
  ): { row: Row; name: string; end: number } | undefined {
    this.#meet(name);
    if (this.#prefixes.has(name)) {
      const next = skipOptions(words, end, valued);
      const longer = next < words.length && this.find(`${name} ${words[next]}`, words, valued, accepts, next + 1);
      if (longer) return longer;
    }
    const row = this.#rows.get(name)?.find(accepts);
    return row && { row, name, end };
  }
}
