import { z } from 'zod';
import { intersect } from '../../contract/geometry';
import { pictureRecord, rect } from '../../contract/records';
import { assertVisible, readLive } from '../live-element';
import { awaitDrawing, takePicture } from '../pictures';
import { isTopLevel } from '../scene';
import { resolveElement, resolveWindow } from '../targets';
import { argumentsOf, defineTool, targetArguments, windowArguments } from '../tool';

const nowhere = { x: 0, y: 0, width: 0, height: 0 };

export const livePictureTools = {
  get_live_picture: defineTool({
    kind: 'observation',
    description:
      'Gives a picture of an element, a window, or with neither the screen. It refuses one that may be stale, as that of a frozen app is.',
    input: argumentsOf({ ...windowArguments, element_token: targetArguments.element_token }),
    output: z.object({ screenshot: pictureRecord, area: rect.describe('The part of the screen that it shows.') }),
    async run(call, { element_token, ...named }) {
      if (element_token !== undefined) {
        const target = await resolveElement(call, { ...named, element_token });
        await awaitDrawing(call, target.scene, target.window);
        const live = await readLive(call, target);
        assertVisible(live);
        const { surface = target.window } = live.node;
        const area = (live.inView && intersect(live.inView, surface.bounds)) ?? nowhere;
        return { screenshot: await takePicture(call, live.scene, surface, area), area };
      }
      const target = (named.pid ?? named.window_id) === undefined ? undefined : await resolveWindow(call, named);
      const before = target?.scene ?? (await call.driver.scene());
      const shown = target
        ? [target.window]
        : before.windows.filter((each) => isTopLevel(each) && before.isOnScreen(each));
      await Promise.all(shown.map((window) => awaitDrawing(call, before, window)));
      const scene = await call.driver.scene();
      const window = target && scene.require(target.window.id);
      return { screenshot: await takePicture(call, scene, window), area: window?.bounds ?? scene.screen };
    },
  }),
};
