// The driver module for cua-driver. It changes spellings and defaults, and never does a part of the driver's work.
import { execFileSync } from 'node:child_process';
import type { ActionResult, ToolResult } from '../../contract/records';
import type { RefusalCode } from '../../contract/refusal';
import { asToolResult, refusalOf } from '../../driver/answers';
import { inexpressible, type ListedTool } from './outside';

type Json = Record<string, unknown>;

interface CuaDriver {
  listToolsJson(): Promise<string>;
  callTool(
    name: string,
    json: string,
  ): Promise<{
    text: string;
    isError: boolean;
    errorCode?: string;
    structuredJson?: string;
    images: { dataBase64: string }[];
  }>;
}

/** Turns its telemetry and its check for updates off. */
export const staysOffline = {
  CUA_DRIVER_RS_TELEMETRY_ENABLED: 'false',
  CUA_TELEMETRY_ENABLED: 'false',
  CUA_DRIVER_RS_UPDATE_CHECK: 'false',
  DO_NOT_TRACK: '1',
};

const codes: [theirs: RegExp, ours: RefusalCode][] = [
  [/^stale_(element_)?token$/, 'stale_token'],
  [/^(element_outside_target_window|conflicting_element_target|(window_)?target_mismatch)$/, 'token_mismatch'],
  [/^(window_(target_)?not_found|no_window)$/, 'window_not_found'],
  [/^ambiguous_window/, 'ambiguous_window'],
  [/^(target|background)_occluded$/, 'window_occluded'],
  [
    /^(background_unavailable|popup_keyboard_grab|select_menu_would_raise_window|wm_chord_unavailable)$/,
    'background_unavailable',
  ],
  [/^(foreground_(unavailable|timeout)|target_focus_unconfirmed)$/, 'focus_lost'],
  [/^(invalid_arguments|invalid_element_token|point_outside_window|screenshot_context_missing)$/, 'invalid_arguments'],
  [/^option_not_found$/, 'option_not_found'],
  [/^element_bounds_unavailable$/, 'element_not_visible'],
  [/^(\w+_unsupported|unsupported|(set_value|route)_unavailable)$/, 'unsupported'],
];

const routes: Record<string, ActionResult['route']> = {
  accessibility: 'accessibility',
  global_input: 'input',
  synthetic_events: 'input',
  trusted_input: 'input',
  system_api: 'window_manager',
};

const keyNames: Record<string, string> = { Control: 'ctrl', Meta: 'super', Enter: 'return', NumpadEnter: 'KP_Enter' };
const keyOf = (key: string): string =>
  keyNames[key] ?? (key.length > 1 ? key.replace(/^Arrow/, '').toLowerCase() : key);

/** The package is the project's own, and has only an entry for ES modules. */
function locate(): string {
  const script = "console.log(import.meta.resolve('@trycua/cua-driver'))";
  for (const cwd of [process.cwd(), __dirname]) {
    try {
      return execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd, stdio: 'pipe' })
        .toString()
        .trim();
    } catch {
      continue;
    }
  }
  throw new Error('cua-driver is not installed. Run: npm install --save-dev @trycua/cua-driver');
}

let opened: Promise<CuaDriver> | undefined;
async function open(): Promise<CuaDriver> {
  Object.assign(process.env, staysOffline);
  const library = (await import(locate())) as { CuaDriver: { create(options: undefined): CuaDriver } };
  const driver = library.CuaDriver.create(undefined);
  // The cursor that it draws glides to each target, which would count as its time.
  await driver.callTool('set_agent_cursor_enabled', JSON.stringify({ enabled: false }));
  return driver;
}

export async function listTools(): Promise<ListedTool[]> {
  const { tools } = JSON.parse(await (await (opened ??= open())).listToolsJson()) as { tools: ListedTool[] };
  return tools.map(({ name, inputSchema }) => ({ name, inputSchema }));
}

function theirArguments(tool: string, args: Json): Json {
  const keys = Object.entries(args).filter(([name]) => /^(keys?|modifiers?)$/.test(name)) as [
    string,
    string | string[],
  ][];
  return {
    ...(tool === 'get_window_state' && { tree_format: 'elements', max_elements: 100_000, max_image_dimension: 0 }),
    ...args,
    ...Object.fromEntries(keys.map(([name, value]) => [name, Array.isArray(value) ? value.map(keyOf) : keyOf(value)])),
    ...(typeof args.value === 'number' && { value: String(args.value) }),
    ...(args.delivery_mode === 'auto' && { delivery_mode: undefined }),
  };
}

function ourElement({ frame, value, role, label = '', ...rest }: Json): Json {
  const { x, y, w, h } = (frame ?? {}) as Record<string, number>;
  const numeric = 'min' in rest && Number.isFinite(Number(value));
  const content = numeric ? { value: Number(value) } : { text: value };
  return { ...rest, ...content, role, native_role: role, label, frame: frame && { x, y, width: w, height: h } };
}

function ourFields(given: Json, errorCode: string | undefined): Json {
  const mode = (given.delivery as { mode?: string } | undefined)?.mode;
  return {
    elements: (given.elements as Json[] | undefined)?.map(ourElement),
    title: given.window_title,
    bounds: given.window_bounds,
    degraded: given.degraded_reason,
    screenshot: given.screenshot_width && {
      width: given.screenshot_width,
      height: given.screenshot_height,
      exact_window: given.screenshot_frame_valid,
    },
    delivery: mode,
    route: routes[String(given.route)],
    code: errorCode && (codes.find(([theirs]) => theirs.test(errorCode))?.[1] ?? errorCode),
    their_code: errorCode,
  };
}

export async function callTool(tool: string, args: Json): Promise<ToolResult> {
  if (args.pid === undefined && args.scope !== 'desktop' && args.window_id !== undefined)
    return asToolResult(refusalOf(inexpressible(`cua-driver needs a pid for ${tool}`)));
  const driver = await (opened ??= open());
  const { text, isError, errorCode, structuredJson, images } = await driver.callTool(
    tool,
    JSON.stringify(theirArguments(tool, args)),
  );
  const given = JSON.parse(structuredJson ?? '{}') as Json;
  const ours = Object.entries(ourFields(given, errorCode)).filter(([, value]) => value !== undefined);
  return {
    isError,
    structuredContent: { ...given, ...Object.fromEntries(ours) },
    content: [
      { type: 'text', text },
      ...images.map(({ dataBase64 }) => ({ type: 'image', mimeType: 'image/png', data: dataBase64 }) as const),
    ],
  };
}
