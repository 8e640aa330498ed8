import type { Bitmap } from '../../contract/bitmap';
import { intersect, type Rect } from '../../contract/geometry';
import { decodeOwnPng } from '../../contract/png';
import { Refusal } from '../../contract/refusal';
import type { ToolInput } from '../../driver/registry';
import type { Context } from '../../locators/context';
import { Locator } from '../../locators/locator';
import type { Wait } from '../../locators/wait';
import type { Window } from '../../locators/window';

const mostMasked = 10_000;
/** The assertions that have brought their element into view. */
const scrolled = new WeakSet<Wait>();

export interface Masking {
  mask: Locator[];
  color: { r: number; g: number; b: number; a: number };
}

/** An up-to-date picture of a locator, a window or else the screen. `undefined` if there is none to be had yet. */
export async function shoot(
  context: Context,
  subject: Locator | Window | undefined,
  { mask, color }: Masking,
  wait: Wait,
): Promise<Bitmap | undefined> {
  const target = await targetOf(subject, wait);
  if (!target) return undefined;
  const { png, area, screenshot } = await context.session.run('get_live_picture', {
    ...target,
    timeout_ms: wait.timeout_ms,
  });
  const picture = decodeOwnPng(png!);
  for (const { search } of mask) {
    const { elements, incomplete } = await search.all(wait, ['bounds'], mostMasked);
    if (incomplete && elements.length === 0) return undefined;
    for (const { frame, visible } of elements) {
      const hidden = visible && frame && intersect(frame, area);
      if (hidden) paint(picture, { ...hidden, x: hidden.x - area.x, y: hidden.y - area.y }, screenshot.scale, color);
    }
  }
  return picture;
}

async function targetOf(
  subject: Locator | Window | undefined,
  wait: Wait,
): Promise<ToolInput<'get_live_picture'> | undefined> {
  if (!subject) return {};
  if (!(subject instanceof Locator)) return { window_id: (await subject.require()).window_id };
  const element = await subject.search.needed(wait, []);
  if (!element) throw new Refusal('element_not_visible', 'No element matches the locator.');
  const target = { element_token: element.element_token, timeout_ms: wait.timeout_ms };
  if (!scrolled.has(wait)) await subject.search.scope.context.session.run('scroll_into_view', target);
  scrolled.add(wait);
  return target;
}

function paint({ data, width }: Bitmap, area: Rect, scale: number, { r, g, b, a }: Masking['color']): void {
  const [left, right] = [Math.floor(area.x * scale), Math.ceil((area.x + area.width) * scale)];
  for (let y = Math.floor(area.y * scale); y < Math.ceil((area.y + area.height) * scale); y++) {
    for (let at = (y * width + left) * 4; at < (y * width + right) * 4; at += 4) {
      data[at] = Math.round(r * a + data[at]! * (1 - a));
      data[at + 1] = Math.round(g * a + data[at + 1]! * (1 - a));
      data[at + 2] = Math.round(b * a + data[at + 2]! * (1 - a));
    }
  }
}
