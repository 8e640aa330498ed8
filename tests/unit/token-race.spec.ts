import { expect, test } from '@playwright/test';
import * as fc from 'fast-check';
import { fakeDesktop } from '../support/fake-desktop';

const index = fc.nat(7);
const change = fc.record({ kind: fc.constantFrom('insert', 'remove', 'rename', 'rebuild', 'swap'), at: index });
const step = fc.oneof(
  fc.record({ kind: fc.constant('snapshot') }),
  fc.record({ kind: fc.constant('click'), snapshot: fc.nat(2), element: index }),
  fc.record({ kind: fc.constant('settle') }),
  change,
);

test('no click reaches another element than its token was for, however snapshots and changes race', async () => {
  const totals = { delivered: 0, refused: 0 };
  await fc.assert(
    fc.property(
      fc.array(step, { minLength: 10, maxLength: 40 }),
      fc.iterator(fc.nat(3), { minLength: Infinity }),
      async (steps, turns) => {
        const pending = [];
        // Changes land between any two calls to the back end, but for the instant between the last check and the input.
        const { session, driver, buttons, pressed } = fakeDesktop(async () => {
          for (let turn = turns.next().value; turn > 0; turn--) await Promise.resolve();
          if (!sending) pending.shift()?.();
        });
        let sending = false;
        const { runWithin } = driver.inputLock;
        driver.inputLock.runWithin = (...args) => {
          while (pending.length > 0 && turns.next().value > 0) pending.shift()();
          sending = true;
          return runWithin.apply(driver.inputLock, args).finally(() => (sending = false));
        };
        let made = 0;
        // Few names, so that look-alikes abound. `meaning` survives a rebuild, and comes back as `native_role`.
        const create = () => ({ ref: `ref${++made}`, name: `Button ${made % 3}`, meaning: made });
        buttons.push(...Array.from({ length: 5 }, create));
        const apply = ({ kind, at }) => {
          const place = at % buttons.length;
          if (kind === 'insert') buttons.splice(place, 0, { ...create(), name: `New ${made}` });
          if (kind === 'remove' && buttons.length > 2) buttons.splice(place, 1);
          if (kind === 'rename') Object.assign(buttons[place], { name: `Renamed ${++made}`, meaning: made });
          // A rebuilt button that also has a look-alike could not be told from it by anyone.
          if (kind === 'rebuild' && !buttons[place].name.startsWith('Button'))
            buttons[place] = { ...buttons[place], ref: `ref${++made}` };
          if (kind === 'swap') buttons.push(...buttons.splice(place, 1));
        };

        const seen = [];
        const running = [];
        const expected = [];
        const snapshot = async () => {
          const { elements } = await session.run('get_window_state', { window_id: 1, include_screenshot: false });
          seen.unshift(elements.slice(1));
        };
        await snapshot();
        for (const each of steps) {
          if (each.kind === 'snapshot') running.push(snapshot());
          else if (each.kind === 'settle') await Promise.all(running);
          else if (each.kind !== 'click') pending.push(() => apply(each));
          else {
            const elements = seen[each.snapshot % seen.length];
            const { element_token, native_role } = elements[each.element % elements.length];
            const answer = session.call('click', { element_token }).then(({ isError, structuredContent }) => {
              totals[isError ? 'refused' : 'delivered']++;
              if (!isError) return void expected.push(Number(native_role));
              expect(structuredContent).toMatchObject({
                sent: false,
                code: expect.stringMatching(/^(stale_token|element_changed|element_unstable)$/),
              });
            });
            running.push(answer);
          }
        }
        await Promise.all(running);

        expect(pressed.map(({ meaning }) => meaning)).toEqual(expected);
      },
    ),
    { seed: 7, numRuns: 300 },
  );
  expect(totals.delivered).toBeGreaterThan(200);
  expect(totals.refused).toBeGreaterThan(200);
});
