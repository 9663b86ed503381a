/** The dashboard's colours on the reader's own fonts. All of it hangs on `main`, so it also works in a shadow root. */
export const STYLE = `
html { color-scheme: light dark; background: light-dark(#f6f6f7, #0b0b0d); }
body { margin: 0; }
* { box-sizing: border-box; }
main {
  --surface: light-dark(#fff, #131316); --sunken: light-dark(#f6f6f7, #0b0b0d); --line: light-dark(#e6e6ea, #25252b);
  --quiet: light-dark(#666671, #92929e); --mono: "JetBrains Mono", ui-monospace, Menlo, Consolas, monospace;
  max-width: 1000px; margin: 0 auto; padding: clamp(16px, 4%, 40px) 20px; color: light-dark(#18181b, #ededf0);
  font: 14px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere;
}
[data-tone=neutral] { --tone: var(--quiet); --fill: var(--quiet); --soft: var(--sunken); }
[data-tone=good], .added { --tone: light-dark(#13713f, #56cf8e); --fill: #3aa86d; --soft: light-dark(#e7f6ed, #12261c); }
[data-tone=info] { --tone: light-dark(#1c5cc7, #7fb0ff); --fill: #4585ee; --soft: light-dark(#e9f1fe, #131f35); }
[data-tone=warn] { --tone: light-dark(#8f5400, #f2b84f); --fill: #eda11d; --soft: light-dark(#fdf3dd, #2b2110); }
[data-tone=bad], .removed { --tone: light-dark(#bd222b, #ff8a8c); --fill: #e5484d; --soft: light-dark(#fdeded, #311618); }
h1, h2, h3, p, dl, dd, figure, pre { margin: 0; }
h1 { font-size: 22px; line-height: 1.3; letter-spacing: -0.02em; }
h2 { margin: 28px 0 8px; font-size: 15px; }
h3 { font-size: 14px; color: var(--tone); }
b { font-weight: 600; }
code, pre { font: 0.9em/1.5 var(--mono); font-variant-ligatures: none; }
small, dt, figcaption, footer, .number, .brand, .evidence { color: var(--quiet); font-size: 12px; font-weight: 400; }
mark { padding: 0 3px; border-radius: 3px; background: light-dark(#dcdce2, #3b3b44); color: light-dark(#18181b, #ededf0); }
.brand { margin-bottom: 4px; font-weight: 600; letter-spacing: 0.06em; text-transform: uppercase; }
dl { display: flex; flex-wrap: wrap; gap: 8px 28px; margin: 14px 0 20px; }
dd { font-weight: 600; }
.card { border: 1px solid var(--line); border-radius: 10px; background: var(--surface); overflow: hidden; }
.verdict h2 { margin: 0; padding: 14px 18px; font-size: 17px; background: var(--soft); color: var(--tone); }
figure { padding: 14px 18px 12px; }
svg { display: block; width: 100%; height: 64px; }
rect { fill: var(--fill); }
figcaption { display: flex; flex-wrap: wrap; gap: 2px 12px; margin-top: 8px; }
figcaption span { margin-right: auto; }
i { font-style: normal; text-transform: capitalize; }
i::before { content: ""; display: inline-block; width: 8px; height: 8px; margin-right: 5px; border-radius: 2px; background: var(--fill); }
.incident { display: grid; gap: 6px; margin-bottom: 8px; padding: 12px 18px; }
.incident small { margin-left: 8px; }
a { padding: 2px 7px; border-radius: 5px; background: var(--soft); color: var(--tone); text-decoration: none; white-space: nowrap; }
.steps > * + * { border-top: 1px solid var(--line); }
summary { display: grid; grid-template-columns: 34px auto minmax(0, 1fr) auto 56px; align-items: baseline; gap: 0 10px; padding: 6px 18px 6px 8px; cursor: pointer; font-size: 13px; }
summary::-webkit-details-marker { display: none; }
summary:hover, :target > summary { background: var(--sunken); }
summary > b { min-width: 44px; max-width: 30vw; }
summary > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
details[data-tone] { box-shadow: inset 3px 0 var(--fill); }
.number, .status { text-align: right; font-variant-numeric: tabular-nums; }
.status, .error { color: var(--tone); font-size: 12px; }
.error { grid-column: 3 / -1; }
details > div { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; padding: 4px 18px 14px 52px; }
pre { padding: 8px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--sunken); font-size: 12px; }
pre, .steps p { white-space: pre-wrap; }
pre span { display: block; }
.added, .removed { background: var(--soft); color: var(--tone); }
.heading { color: var(--quiet); }
.note { padding: 10px 18px 10px 52px; background: var(--sunken); font-size: 13px; }
footer { margin-top: 20px; }
`;
