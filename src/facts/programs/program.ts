import type { CheckKind, Effect, FileUse, Lane, Manner, Risk } from "../facts.ts";
import { baseOf } from "../paths.ts";
import { type Valued, valuesOf } from "../shell/arguments.ts";

/** Picks paths from the words after a program's name. */
export type Paths = (operands: readonly string[], args: readonly string[]) => readonly string[];

/** One row of knowledge about programs. Of the rows with a name, the first whose `when` holds applies. */
export interface Program extends Partial<Record<FileUse["action"], Paths>> {
  /** See `ByName`. */
  names: string;
  /** Lines to which this row, and no earlier one, applies. The tests run them. */
  examples: readonly string[];
  /** Tried on the arguments, each after a space. */
  when?: RegExp;
  valued?: Valued;
  /** Default: `change` if it changes the work, `check` if it is one, `look` if it reads, else `other`. */
  lane?: Lane;
  check?: CheckKind;
  risk?: Risk;
  effect?: Effect;
  manner?: Manner;
  /** Its operands name tasks, or a script to interpret. */
  runs?: "task" | "tasks" | "script";
  /** It is installed into projects, so `pnpm NAME` runs it. */
  installed?: true;
}

export const all: Paths = (operands) => operands;
export const first: Paths = (operands) => operands.slice(0, 1);
export const last: Paths = (operands) => operands.slice(-1);
export const butFirst: Paths = (operands) => operands.slice(1);
export const butLast: Paths = (operands) => operands.slice(0, -1);
/** Where `cp` and `mv` put their files: the last operand or, if that is plainly a folder, their names in it. */
export const destinations: Paths = (operands) => {
  const target = operands.at(-1);
  if (target === undefined || !(operands.length > 2 || /^\.\.?$|\/$/.test(target))) return operands.slice(-1);
  return operands.slice(0, -1).map((path) => `${target}/${baseOf(path)}`);
};
/** Any file in the folder that it runs in. */
export const anyFile: Paths = () => ["."];
export const allOrAny: Paths = (operands) => (operands.length > 0 ? operands : ["."]);

export function option(options: Valued, otherwise?: Paths): Paths {
  return (operands, args) => {
    const values = valuesOf(args, options).filter((value) => value !== "-");
    return values.length === 0 && otherwise ? otherwise(operands, args) : values;
  };
}

/** The operands after a pattern or a script, unless one of these options gave it. */
export function afterScript(options: Valued): Paths {
  return (operands, args) => (valuesOf(args, options).length > 0 ? operands : operands.slice(1));
}
