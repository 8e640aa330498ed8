/** The live page. Its addresses are relative, so the secret in its own is in them all. */
export const livePage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<link rel="icon" href="data:,">
<title>Deskwright live</title>
<style>
  :root { color-scheme: light dark; font: 14px system-ui, sans-serif }
  body { margin: 0; height: 100vh; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) auto }
  header { grid-column: 1 / 3; display: flex; gap: 8px; align-items: center; padding: 8px 12px; border-bottom: 1px solid #8884 }
  #status { flex: 1 } button { font: inherit; padding: 4px 12px } button[aria-pressed=true] { outline: 2px solid #1673ff }
  main { position: relative } #screen, #pick { position: absolute; inset: 0 } #pick { cursor: crosshair; background: #1673ff14 }
  pre { margin: 0; padding: 12px; width: 34vw; overflow: auto; white-space: pre-wrap; border-left: 1px solid #8884 }
</style>
<header><span id="status" role="status"></span></header>
<main><div id="screen"></div><div id="pick" hidden></div></main>
<pre aria-label="Test" role="group" hidden></pre>
<script type="module">
import RFB from './novnc/core/rfb.js';
const [header, status, screen, pick, code] = ['header', '#status', '#screen', '#pick', 'pre'].map((name) => document.querySelector(name));
const address = (name) => new URL(name, location.href).href.replace('http', 'ws');
const control = new WebSocket(address('control'));
let rfb, desktop, picking;
const choose = (button, point) => control.send(JSON.stringify({ button, point }));
const setPicking = (button) => {
  picking?.setAttribute('aria-pressed', 'false');
  (picking = button)?.setAttribute('aria-pressed', 'true');
  pick.hidden = !button;
};
pick.onclick = ({ clientX, clientY }) => {
  const canvas = screen.querySelector('canvas');
  const box = canvas.getBoundingClientRect();
  const scale = canvas.width / box.width;
  choose(picking.textContent, { x: Math.floor((clientX - box.x) * scale), y: Math.floor((clientY - box.y) * scale) });
  setPicking();
};
control.onclose = () => {
  header.replaceChildren(status);
  status.textContent = 'This view has ended.';
};
control.onmessage = ({ data }) => {
  const state = JSON.parse(data);
  status.textContent = state.status;
  code.hidden = state.code === undefined;
  code.textContent = state.code;
  if (state.buttons.map(({ label }) => label).join() !== [...header.querySelectorAll('button')].map((each) => each.textContent).join()) {
    header.replaceChildren(status, ...state.buttons.map(({ label, picks }) => {
      const button = Object.assign(document.createElement('button'), { textContent: label });
      button.onclick = () => (picks ? setPicking(picking === button ? undefined : button) : choose(label));
      return button;
    }));
  }
  if (state.desktop !== desktop) {
    rfb?.disconnect();
    rfb = (desktop = state.desktop) && Object.assign(new RFB(screen, address('screen')), { scaleViewport: true, qualityLevel: 9, showDotCursor: true });
    rfb?.addEventListener('connect', () => (screen.dataset.desktop = state.desktop));
  }
  if (rfb) rfb.viewOnly = !state.takesInput;
};
</script>
</html>
`;
