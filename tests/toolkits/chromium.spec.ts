import { mock } from 'node:test';
import { expect, test } from 'deskwright';
import { Bus } from '#native/atspi/bus';
import { showPage } from '../support/page';
import { person } from '../support/person';

test('what a page holds is hidden while that page has no size', async ({ desktop }) => {
  const app = await showPage(
    desktop,
    `<iframe id="frame" width="0" height="0" srcdoc="<button>Inside</button>"></iframe>
    <button onclick="frame.width = frame.height = 200">Grow</button>`,
  );
  await expect(app.getByRole('button', { name: 'Inside', includeHidden: true })).toHaveCount(1);
  await expect(app.getByRole('button')).toHaveText(['Grow']);
  await app.getByRole('button', { name: 'Grow' }).click();
  await expect(app.getByRole('button')).toHaveText(['Inside', 'Grow']);
});

const pane = (name, size, content) =>
  `<section aria-label="${name}" style="width: ${size}px; height: ${size}px; overflow: auto"
    onscroll="moved.textContent = 'Moved ${name}'">${content}</section>`;
const block = (name, size, content) =>
  `<section aria-label="${name}" style="width: ${size}px; height: ${size}px">${content}</section>`;
const full = { tag: '@full' };
const status = '<p id="moved">Moved none</p>';

test(
  'the wheel keeps clear of an inner pane whose content reaches over all of the outer',
  full,
  async ({ desktop }) => {
    const inner = pane('Inner', 250, block('Wide', 600, block('Wider', 900, 'Text')));
    const app = await showPage(desktop, status + pane('Outer', 400, inner + block('Rest', 300, 'More')));
    await app.getByRole('region', { name: 'Outer' }).scroll({ amount: 1 });
    await expect(app.getByText('Moved')).toHaveText('Moved Outer');
  },
);

test(
  'what moves with its pane while it is measured is not taken for a pane itself',
  full,
  async ({ desktop, driver }) => {
    const content = block('Content', 600, block('Part', 600, 'Text'));
    const keys = `<script>onkeydown = () => (document.querySelector('section').scrollTop = 100)</script>`;
    const app = await showPage(desktop, status + pane('Pane', 250, content) + keys);
    await app.getByText('Moved none').click();
    const { pid } = app;
    const topOf = async (name) => (await app.getByRole('region', { name }).boundingBox()).y;
    const [{ element_token }] = (await driver.findElements({ pid, role: 'region', name: 'Content' })).elements;
    const { call } = Bus.prototype;
    const asked = mock.method(Bus.prototype, 'call', async function (request) {
      // Its own bounds have been read by now, and those of its children are next.
      if (request.member !== 'GetChildren') return call.call(this, request);
      asked.mock.restore();
      const extents = { face: 'org.a11y.atspi.Component', member: 'GetExtents', signature: 'u', body: [0] };
      const topNow = async () => (await call.call(this, { ...request, ...extents }))[1];
      const before = await topNow();
      await person(desktop, 'key', 'x');
      await expect.poll(topNow, { intervals: [20] }).toBe(before - 100);
      return call.call(this, request);
    });
    try {
      // Were its children to seem to stick out above, it would be a pane that is at its lower end.
      await driver.scroll({ element_token, direction: 'down', amount: 1 });
      await expect.poll(async () => (await topOf('Pane')) - (await topOf('Content'))).toBeGreaterThan(100);
    } finally {
      asked.mock.restore();
    }
  },
);
