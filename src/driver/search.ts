import type { AxNode, WalkOptions } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { allSteps, matcherOf, needsNoTree, type Step, type TextMatch } from '../contract/selector';
import type { App } from './apps';
import type { Call } from './call';
import { nameOf } from './elements';
import { cellNames, concernsItems, Query, soughtBy, wantsHidden } from './query';
import type { Scene } from './scene';
import { readWindows, Sight } from './sight/sight';
import { gapIn, type Reading, readTree, wholeTree } from './trees';

const rightToLeft = /^(ar|ckb|dv|fa|he|ps|sd|ug|ur|yi)_/;

/** Which of an app's windows to search. With neither, all of them. */
export interface Within {
  window_id?: number | undefined;
  window_title?: TextMatch | undefined;
}

export interface Found {
  nodes: AxNode[];
  query: Query;
  reading: Reading;
  /** The lines of text that were read from pixels. */
  lines: AxNode[];
  /** Why there may be matches that were not seen; `undefined` if there can be none. */
  gap: string | undefined;
  /** The app has ended in an orderly way. */
  exited: boolean;
}

/** Runs a selector on a fresh reading. Refuses if the app has crashed, since that proves no absence. */
export async function search(
  call: Call,
  app: App,
  { window_id, window_title }: Within,
  steps: Step[],
  options: Partial<WalkOptions> = {},
): Promise<Found> {
  // A reading with a time limit may have used it up, and its details are still wanted.
  const detailsApart = options.maxMs !== undefined;
  const titled = window_title && matcherOf(window_title);
  const choose = (scene: Scene): WindowInfo[] =>
    scene.of(app).filter((window) => {
      const { id, title } = scene.topLevelOf(window);
      return (window_id ?? id) === id && (!titled || titled(title));
    });
  const reading = needsNoTree(steps)
    ? await readWindows(call, app, choose)
    : await readTree(call, app, choose, {
        ...wholeTree,
        hidden: wantsHidden(steps),
        items: concernsItems(steps),
        names: cellNames(steps),
        sought: options.hidden ? undefined : soughtBy(steps),
        ...options,
        purpose: detailsApart ? undefined : [...allSteps(steps).map(({ by }) => by), options.purpose].join(),
      });
  const exited =
    (reading.windows.length === 0 || gapIn(reading) !== undefined) && (await app.exitedCleanly(call.progress));
  const sight = new Sight(call, reading);
  const query = new Query(
    reading.roots,
    (nodes, details) => call.accessibility.load(nodes, details, (!detailsApart && reading.rest) || call.progress),
    (step, scopes) => sight.find(step, scopes),
    rightToLeft.test(call.driver.host.env.LANG ?? ''),
  );
  const nodes = await query.run(steps);
  const overlooked = query.overlooked && `the ${nameOf(query.overlooked)} has too many items to list`;
  const unborn = !app.hasShownWindow && !exited ? 'the app has not shown a window yet' : undefined;
  return {
    nodes,
    query,
    reading,
    lines: sight.lines,
    exited,
    gap: exited && reading.roots.length === 0 ? undefined : (gapIn(reading) ?? sight.gap ?? overlooked ?? unborn),
  };
}
