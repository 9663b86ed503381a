import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Settings } from "../../src/monitor/settings.ts";

/** How sessions are judged. Change it through `changeSettings`, which tells the workers. */
export const useSettings = create<Settings>()(persist(() => ({}), { name: "driftwatch-settings", version: 1 }));

export const THEMES = ["system", "light", "dark"] as const;

/** How the page looks. */
export const useAppearance = create<{ theme: (typeof THEMES)[number] }>()(
  persist(() => ({ theme: THEMES[0] as (typeof THEMES)[number] }), { name: "driftwatch-appearance", version: 1 }),
);
