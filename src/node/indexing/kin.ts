/** Finds the few stored parts that can bear on one, so that a session is joined without reading all the others. */

import { isHookLog } from "../store/logs.ts";
import type { StoreReader } from "../store/store.ts";
import { wordOf } from "../store/tables/tags.ts";
import { type Member, storedMember, tracksOf } from "./groups.ts";

/**
 * `+` is a session's id, `-` the id of the session that a part is about, and `=` what a part shares with its copies.
 * `<` is a track of a file that has gone and `>` of one that is there, so files that only look alike are no kin.
 */
export function namesOf(member: Member): string[] {
  const { id, parent, identity, file } = member;
  const about = isHookLog(file.name) ? id : parent;
  const tracks = tracksOf(member);
  const sign = file.gone ? "<" : ">";
  const names = [`+${wordOf(id)}`, `=${wordOf(identity)}`, ...tracks.map((track) => sign + wordOf(track))];
  return about === undefined ? names : [...names, `-${wordOf(about)}`];
}

const OPPOSITES: Record<string, string> = { "+": "-", "-": "+", "=": "=", "<": ">", ">": "<" };

/** The name that the kin of a part with this name have. */
export const counterpart = (name: string): string => OPPOSITES[name[0]!] + name.slice(1);

/**
 * The members with these ids, and all that are linked to them through others. Those that a part was linked to when it
 * was last joined count too, since it may have changed or gone.
 */
export async function withKin(store: StoreReader, ids: readonly number[], settings: string): Promise<Member[]> {
  const members: Member[] = [];
  const [seen, asked] = [new Set(ids), new Set<string>()];
  for (let fresh = ids; fresh.length > 0; ) {
    const found = (await store.parts(fresh)).map((stored) => storedMember(stored, settings));
    for (const member of found) members.push(member);
    const sought = [...(await store.kinNames(fresh)), ...found.flatMap(namesOf)].filter(
      (name) => !asked.has(name) && asked.add(name),
    );
    fresh = (await store.partsNamed(sought.map(counterpart))).filter((id) => !seen.has(id) && seen.add(id));
  }
  return members.sort((a, b) => a.held.id! - b.held.id!);
}

/** Splits members into those that are linked. */
export function clansOf(members: readonly Member[]): Member[][] {
  const names = new Map(members.map((member) => [member, namesOf(member)]));
  const named = new Map<string, Member[]>();
  for (const [member, own] of names) for (const name of own) named.get(name)?.push(member) ?? named.set(name, [member]);
  const left = new Set(members);
  return members.flatMap((first) => {
    const clan = left.delete(first) ? [first] : [];
    for (const member of clan) {
      for (const name of names.get(member)!.map(counterpart)) {
        for (const other of named.get(name) ?? []) if (left.delete(other)) clan.push(other);
        named.delete(name);
      }
    }
    return clan.length > 0 ? [clan] : [];
  });
}
