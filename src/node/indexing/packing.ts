/** Any graph of data and of known classes, as bytes. Private fields are reached as `vite.private-fields.ts` provides. */

import { deserialize, serialize } from "node:v8";

type Fields = Record<string, unknown>;
type Instance = Fields & { privateFields?(values?: unknown[]): unknown[] };

/** A class whose objects can be packed. */
export type PackedClass = { type: { prototype: object } } & (
  | {
      /** Any new object of the class. All its fields are then replaced. */
      blank(): object;
    }
  | { save(object: never): unknown; load(saved: never): object }
);

export interface Packing {
  classes: readonly PackedClass[];
  /** Objects and functions that are not packed, since whoever unpacks has their like, in the same order. */
  given: readonly unknown[];
  /** Functions are left out. Otherwise one is an error, since it may remember anything. */
  dropsFunctions?: boolean;
}

/** The graph with stand-ins. A stand-in is an empty object, so no data can pass for one. */
interface Packed {
  roots: Contents[];
  rootStandIns: object[];
  given: object[];
  instances: [standIn: object, type: number, contents: Contents | unknown][];
}

type Contents = [own: [string, unknown][], hidden: unknown[] | undefined];

const isLeaf = (value: unknown): boolean =>
  typeof value !== "object" || value === null || ArrayBuffer.isView(value) || value instanceof RegExp;

/** An assignment would take a key `__proto__` for the prototype. */
function define(object: object, key: string, value: unknown): void {
  if (key !== "__proto__") (object as Fields)[key] = value;
  else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

/** Copies data at any depth, and keeps what is shared shared. `copies` may hold replacements from the start. */
function copier(copies: Map<unknown, unknown>, other: (value: object) => unknown): (value: unknown) => unknown {
  const begin = <Copy>(value: unknown, empty: Copy): Copy => {
    copies.set(value, empty);
    return empty;
  };
  return function copy(value: unknown): unknown {
    if (typeof value === "function") return copies.get(value) ?? other(value);
    if (isLeaf(value)) return value;
    if (copies.has(value)) return copies.get(value);
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Map.prototype) {
      const map = begin(value, new Map());
      for (const [key, each] of value as Map<unknown, unknown>) map.set(copy(key), copy(each));
    } else if (prototype === Set.prototype) {
      const set = begin(value, new Set());
      for (const each of value as Set<unknown>) set.add(copy(each));
    } else if (prototype === Array.prototype) {
      const list = begin(value, new Array((value as unknown[]).length));
      (value as unknown[]).forEach((each, at) => {
        list[at] = copy(each);
      });
    } else if (prototype === Object.prototype) {
      const fields = begin(value, {});
      for (const key of Object.keys(value as object)) define(fields, key, copy((value as Fields)[key]));
    } else copies.set(value, other(value as object));
    return copies.get(value);
  };
}

/** Throws if the roots reach a class that is not known. */
export function pack(roots: readonly object[], { classes, given, dropsFunctions }: Packing): Uint8Array {
  const copies = new Map<unknown, unknown>([...given, ...roots].map((each) => [each, {}]));
  const waiting: [Instance, number][] = [];
  const copy = copier(copies, (value) => {
    if (typeof value === "function" && dropsFunctions) return undefined;
    const type = classes.findIndex(({ type }) => type.prototype === Object.getPrototypeOf(value));
    if (type < 0) throw new Error(`A ${value.constructor?.name} cannot be packed: its class is not listed.`);
    waiting.push([value as Instance, type]);
    return {};
  });
  const contentsOf = (object: Instance): Contents =>
    copy([Object.entries(object), object.privateFields?.()]) as Contents;
  const standIns = (objects: readonly unknown[]): object[] => objects.map((each) => copies.get(each) as object);
  const packed: Packed = {
    ...{ given: standIns(given), rootStandIns: standIns(roots), instances: [] },
    roots: roots.map((root) => contentsOf(root as Instance)),
  };
  for (const [object, type] of waiting) {
    const known = classes[type]!;
    const contents = "save" in known ? known.save(object as never) : contentsOf(object);
    packed.instances.push([copies.get(object) as object, type, contents]);
  }
  return serialize(packed);
}

/** Gives `roots` the fields of those that were packed. Only the same build can unpack them. */
export function unpack(bytes: Uint8Array, roots: readonly object[], { classes, given }: Packing): void {
  const packed: Packed = deserialize(bytes);
  const copies = new Map<unknown, unknown>();
  const filling = roots.map((root, at): [object, Contents] => [root, packed.roots[at]!]);
  for (const [at, standIn] of packed.given.entries()) copies.set(standIn, given[at]);
  for (const [at, standIn] of packed.rootStandIns.entries()) copies.set(standIn, roots[at]);
  for (const [standIn, type, contents] of packed.instances) {
    const known = classes[type]!;
    const object = "load" in known ? known.load(contents as never) : known.blank();
    copies.set(standIn, object);
    if ("blank" in known) filling.push([object, contents as Contents]);
  }
  const copy = copier(copies, (value) => value);
  for (const [object, contents] of filling) {
    const [own, hidden] = copy(contents) as Contents;
    for (const [key, value] of own) define(object, key, value);
    if (hidden) (object as Instance).privateFields!(hidden);
  }
}
