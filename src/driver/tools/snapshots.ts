import { z } from 'zod';
import { type AxNode, flatten } from '../../contract/accessibility';
import type { WindowInfo } from '../../contract/backend';
import type { Progress } from '../../contract/progress';
import { elementRecord, pictureRecord, windowRecord } from '../../contract/records';
import { isRefusal } from '../../contract/refusal';
import { shorten } from '../../contract/text';
import type { Call } from '../call';
import { flagsOf, recordOf, titleOf } from '../elements';
import { assertVisible, readLive } from '../live-element';
import { tokenOf } from '../observations';
import { takePicture } from '../pictures';
import { isTopLevel, type Scene } from '../scene';
import { resolveElement, resolveWindow, type WindowTarget } from '../targets';
import { argumentsOf, defineTool, elementArguments, windowArguments } from '../tool';
import { gapIn, readTree, wholeTree } from '../trees';

const [firstWalkMs, laterWalkMs] = [2000, 1000];

const windowTools = ['bring_to_front', 'set_window_frame', 'set_window_state', 'verify_state'];
const accessibilityTools = ['find_elements', 'invoke_action', 'set_value', 'scroll_into_view'];
const inputTools = [
  'click',
  'double_click',
  'right_click',
  'drag',
  'scroll',
  'move_cursor',
  'type_text',
  'press_key',
  'hotkey',
];

const treeArguments = z.object({
  visible_only: z.boolean().default(false).describe('Leaves out closed menus and hidden pages.'),
  max_elements: z.int().min(1).max(wholeTree.maxNodes).default(100_000),
  max_depth: z.int().min(0).max(wholeTree.maxDepth).default(256),
  budget_ms: z
    .number()
    .min(0)
    .optional()
    .describe(`From the first node. By default ${firstWalkMs} for an app's first walk, then ${laterWalkMs}.`),
});

const treeResult = z.object({
  snapshot_id: z.string().optional(),
  elements: z.array(elementRecord),
  truncated: z.boolean().describe('A budget ran out; what was read by then is given.'),
  truncated_by: z.enum(['time', 'nodes', 'depth']).optional(),
  degraded: z.string().optional().describe('Why the tree could not be read. Its elements then have no usable tokens.'),
});

const windowState = treeResult.extend({
  ...windowRecord.shape,
  usable_tools: z.array(z.string()),
  screenshot: pictureRecord.optional(),
});

async function snapshot(
  call: Call,
  { app, window }: WindowTarget,
  args: z.output<typeof treeArguments>,
): Promise<z.output<typeof treeResult>> {
  const { observations } = call.client;
  observations.revoke(window.id);
  const maxMs = args.budget_ms ?? (app.walked ? laterWalkMs : firstWalkMs);
  const withPopups = (scene: Scene): WindowInfo[] => [
    scene.require(window.id),
    ...scene.popupsOf(scene.require(window.id)),
  ];
  const options = {
    hidden: !args.visible_only,
    items: true,
    boundsFollow: true,
    purpose: 'snapshot',
    maxMs,
    maxNodes: args.max_elements,
    maxDepth: args.max_depth,
  };
  const reading = await readTree(call, app, withPopups, options);
  app.walked = true;

  const nodes = flatten(reading.roots);
  const truncated = (await loadDetails(call, nodes, reading.rest ?? call.progress.within(maxMs)))
    ? reading.truncated
    : 'time';
  const degraded = truncated && !reading.failed ? undefined : gapIn(reading);
  const observation = observations.publish({ app, windowId: window.id, nodes, windowIds: nodes.map(() => window.id) });
  if (reading.failed) observations.revoke(window.id);
  const elements = nodes.map((node, index) => recordOf(node, tokenOf(observation, index), window.id));
  return {
    snapshot_id: observation.id,
    elements,
    truncated: truncated !== undefined,
    truncated_by: truncated,
    degraded,
  };
}

/** Gives whether there was time for all of them. */
async function loadDetails(call: Call, nodes: AxNode[], progress: Progress): Promise<boolean> {
  try {
    await call.accessibility.load(nodes, ['bounds', 'text', 'value'], progress);
    return true;
  } catch (error) {
    if (isRefusal(error, 'app_not_responding')) return false;
    throw error;
  }
}

export const snapshotTools = {
  get_window_state: defineTool({
    kind: 'observation',
    description:
      "Gives a window's elements, each with a token, and its picture. A new tree makes the window's older tokens stale.",
    input: argumentsOf({
      ...windowArguments,
      ...treeArguments.shape,
      include_accessibility_tree: z.boolean().default(true),
      include_screenshot: z.boolean().default(true),
    }),
    output: windowState,
    async run(call, args) {
      const target = await resolveWindow(call, args);
      const tree = args.include_accessibility_tree
        ? await snapshot(call, target, args)
        : { elements: [], truncated: false };
      await call.catchUp(target.app);
      const scene = await call.driver.scene();
      const window = scene.require(target.window.id);
      const screenshot =
        args.include_screenshot && !window.minimized ? await takePicture(call, scene, window) : undefined;
      const hasTree = !args.include_accessibility_tree || tree.elements.length > 0;
      const usable_tools = [
        ...windowTools,
        ...(hasTree ? accessibilityTools : []),
        ...(scene.isOnScreen(window) ? inputTools : []),
      ];
      return { ...scene.describe(window), usable_tools, screenshot, ...tree };
    },
    summarize({ title, window_id, pid, elements, truncated_by, degraded }) {
      const above: number[] = [];
      const lines = elements.flatMap((element) => {
        const { element_token, visible, role, label, text, value, depth } = element;
        while (above.length > 0 && above.at(-1)! >= depth) above.pop();
        if (!visible || (role === 'generic' && !label && !text)) return [];
        const indent = ' '.repeat(above.push(depth) - 1);
        const shown = value ?? (text && text !== label ? JSON.stringify(shorten(text, 200)) : undefined);
        return `${indent}[${element_token}] ${titleOf(role, label)}${flagsOf(element)}${shown === undefined ? '' : ` = ${shown}`}`;
      });
      const notes = [
        truncated_by && `Cut short by the limit on ${truncated_by}.`,
        degraded && `Incomplete: ${degraded}.`,
      ];
      return [`Window ${window_id} ${JSON.stringify(title)}, pid ${pid}`, ...lines, ...notes.filter(Boolean)].join(
        '\n',
      );
    },
  }),

  get_desktop_state: defineTool({
    kind: 'observation',
    description: 'Gives a picture of the whole screen, its windows, and where the pointer is.',
    input: argumentsOf({ include_screenshot: z.boolean().default(true) }),
    output: z.object({
      screen: z.object({ width: z.int(), height: z.int() }),
      pointer: z.object({ x: z.int(), y: z.int() }),
      windows: z.array(windowRecord),
      screenshot: pictureRecord.optional(),
    }),
    async run(call, { include_screenshot }) {
      const [scene, pointer] = await Promise.all([call.driver.scene(), call.backend.input.pointer()]);
      const windows = scene.windows.filter(isTopLevel).map((window) => scene.describe(window));
      return {
        screen: call.backend.windows.screen,
        pointer,
        windows,
        screenshot: include_screenshot ? await takePicture(call, scene) : undefined,
      };
    },
  }),

  get_element_picture: defineTool({
    kind: 'observation',
    description: 'Gives a picture of the part of an element that is in view.',
    input: argumentsOf({ ...windowArguments, element_token: elementArguments.element_token }),
    output: z.object({ screenshot: pictureRecord }),
    async run(call, args) {
      const live = await readLive(call, await resolveElement(call, args));
      assertVisible(live);
      return {
        screenshot: await takePicture(
          call,
          live.scene,
          live.node.surface,
          live.inView ?? { x: 0, y: 0, width: 0, height: 0 },
        ),
      };
    },
  }),
};
