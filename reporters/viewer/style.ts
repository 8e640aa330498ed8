export const style = `
:root { color-scheme: light dark;
  --bg: light-dark(#fff, #16181d); --panel: light-dark(#f5f6f8, #1f2229); --line: light-dark(#d9dde3, #353a45);
  --text: light-dark(#1c2128, #e2e5ea); --dim: light-dark(#59636e, #9aa3af); --accent: light-dark(#0b5fd0, #74b0ff);
  --chosen: light-dark(#dceaff, #223a5e); --good: light-dark(#17742f, #62d080); --bad: light-dark(#c0222d, #ff8085);
  --warn: light-dark(#875a00, #e6b84d); }
:root[data-theme=light] { color-scheme: light } :root[data-theme=dark] { color-scheme: dark }
* { box-sizing: border-box }
body { margin: 0; height: 100vh; display: flex; flex-direction: column; background: var(--bg); color: var(--text);
  font: 14px/1.45 system-ui, sans-serif }
a { color: var(--accent); text-decoration: none } a:hover { text-decoration: underline }
h1 { font-size: 16px; margin: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
h2 { font-size: 15px; margin: 22px 0 8px } h3 { font-size: 12px; margin: 10px 0 2px; color: var(--dim); text-transform: uppercase }
pre, code, .tree { font: 12.5px/1.45 ui-monospace, monospace }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
button, input, select { font: inherit; color: inherit; background: var(--bg); border: 1px solid var(--line); border-radius: 6px; padding: 3px 10px }
button { cursor: pointer } button[aria-pressed=true], [role=tab][aria-selected=true] { background: var(--chosen); border-color: var(--accent) }
header, .bar { display: flex; gap: 8px; align-items: center; padding: 8px 14px; border-bottom: 1px solid var(--line); background: var(--panel) }
.bar { padding: 6px 10px; flex-wrap: wrap } .grow { flex: 1 } .dim { color: var(--dim) }
main { flex: 1; min-height: 0; overflow: auto } .run { padding: 0 14px 30px }
.notice { margin: 0; padding: 6px 14px; border-left: 4px solid var(--warn); background: var(--panel); white-space: pre-wrap; max-height: 22vh; overflow: auto; flex: none }
.notice.fail { border-color: var(--bad); color: inherit }
.pass { color: var(--good) } .fail, .environment_error { color: var(--bad) } .skip, .refused { color: var(--warn) }
table { border-collapse: collapse } th, td { border: 1px solid var(--line); padding: 3px 10px; text-align: left; white-space: nowrap }
th { background: var(--panel); font-weight: 600 } thead th { position: sticky; top: 0 } td a + a { margin-left: 10px }
.list a { display: flex; gap: 12px; padding: 4px 8px; border-bottom: 1px solid var(--line); color: inherit; content-visibility: auto; contain-intrinsic-size: auto 29px }
.list a > :first-child { width: 130px; flex: none } .list a:focus, .list a:hover { background: var(--chosen); text-decoration: none }
.cut { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; min-width: 0 }
.test { display: grid; grid-template: minmax(0, 3fr) minmax(0, 2fr) / minmax(260px, 30%) minmax(0, 1fr) minmax(240px, 25%); overflow: hidden }
.pane { display: flex; flex-direction: column; min-height: 0; border-right: 1px solid var(--line) }
.tall { grid-row: 1 / 3 } .scroll { overflow: auto; flex: 1; min-height: 0; outline-offset: -2px }
.details { grid-area: 2 / 2; border-top: 1px solid var(--line) } .details .scroll { padding: 0 12px 10px }
.row { display: flex; gap: 8px; height: 26px; align-items: center; padding: 0 10px; cursor: pointer; position: absolute; left: 0; right: 0; white-space: nowrap }
.row:hover { background: var(--panel) } .row[aria-selected=true] { background: var(--chosen) }
.row .time { width: 52px; flex: none; text-align: right; color: var(--dim); font-variant-numeric: tabular-nums }
.row.action { font-weight: 600 } .row:not(.action) { font-size: 12.5px; color: var(--dim) } .row.fail { color: var(--bad) } .tree .row { color: var(--text) }
.kind { font-size: 11px; border: 1px solid var(--line); border-radius: 4px; padding: 0 4px; flex: none }
.stage { flex: 1; min-height: 0; position: relative; background: var(--panel); display: grid; place-items: center }
.stage > img, .stage > video, .stage > svg { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: contain }
.stage svg * { fill: none; vector-effect: non-scaling-stroke; stroke-width: 2.5px }
.target { stroke: #e5332a } .pointer { stroke: #e5332a; stroke-dasharray: 4 4 } .stage svg .press { fill: #e5332a66; stroke: #e5332a }
.stage svg .outline { stroke: #1673ff; fill: #1673ff22 }
.locator { padding: 8px 10px; min-height: 54px; border-top: 1px solid var(--line); overflow-wrap: anywhere; user-select: all }
[hidden] { display: none !important }
@media (max-width: 900px) { .test { display: block; overflow: auto } .pane { height: 60vh } }
`;
