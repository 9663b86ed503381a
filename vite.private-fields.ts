import type { Plugin } from "vite";

/**
 * Gives each class of the engine that has private fields the method `privateFields(values?)`, which sets and returns
 * them all. With it `src/node/indexing/packing.ts` stores any object, and no class lists its fields by hand.
 */
export function privateFields(): Plugin {
  return {
    name: "private-fields",
    applyToEnvironment: ({ config }) => config.consumer === "server",
    transform: {
      filter: { id: /\/src\/(?!node\/).*\.ts$/, code: "this.#" },
      handler(source) {
        let code = source;
        for (const statement of this.parse(source).body.toReversed()) {
          const declared = "declaration" in statement ? statement.declaration : statement;
          if (declared?.type !== "ClassDeclaration") continue;
          const fields = declared.body.body.flatMap((member) =>
            member.type === "PropertyDefinition" && !member.static && member.key.type === "PrivateIdentifier"
              ? `this.#${member.key.name}`
              : [],
          );
          if (fields.length === 0) continue;
          const method = `privateFields(values) { if (values) [${fields}] = values; return [${fields}]; }`;
          code = code.slice(0, declared.body.end - 1) + method + code.slice(declared.body.end - 1);
        }
        // No line has moved.
        return { code, map: null };
      },
    },
  };
}
