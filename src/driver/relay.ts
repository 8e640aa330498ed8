// Calls that a driver in another process carries out. The listeners here still hear them, so the evidence is the same.
import type { Aimed } from '../contract/listener';
import type { ToolResult } from '../contract/records';
import { Refusal, tolerate } from '../contract/refusal';
import type { Call } from './call';
import { exposureOf, wentIntoPassword } from './passwords';
import type { Tool } from './tool';

export interface Relayed extends ToolResult {
  /** What a Deskwright driver says of the call: its arguments as they may be written down, and where it went. */
  told?: { arguments: unknown; aimed: Aimed } | undefined;
}

export interface Relay {
  /** How transcripts name the way of its calls. */
  readonly transport: string;
  /** It is this version of Deskwright, which has every tool that locators use. */
  readonly own: boolean;
  offers(tool: string): boolean;
  /** Whether the tool takes this argument, as far as is known. */
  accepts(tool: string, argument: string): boolean;
  /** Never rejects. */
  forward(tool: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<Relayed>;
  /** Ends what its background input keeps up, and with `release` lets go of what it holds down. */
  rest(release: boolean): Promise<void>;
}

/** The test's own process owns the apps, and serves the tray and notifications. */
const ofTheOwner = /^(launch_app|kill_app|list_apps)$|tray|notification/;

/** `direct` says that the caller named the tool, as opposed to a locator's calling it. */
export function goesTo(relay: Relay, tool: string, direct: boolean): boolean {
  return relay.own ? !ofTheOwner.test(tool) : direct;
}

export async function relayCall(call: Call, relay: Relay, given: unknown): Promise<Relayed> {
  const { start, client } = call;
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new Refusal('invalid_arguments', `The arguments for ${start.tool} must be an object.`);
  const args: Record<string, unknown> = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  if (client.delivery !== 'auto' && args.scope !== 'desktop' && relay.accepts(start.tool, 'delivery_mode'))
    args.delivery_mode ??= client.delivery;
  if (start.kind === 'action' && args.trial !== true) await call.announce();
  const answer = await relay.forward(start.tool, args, call.progress.signal);
  Object.assign(
    call.aimed,
    answer.told?.aimed ?? (typeof args.window_id === 'number' && { window_id: args.window_id }),
  );
  for (const step of call.aimed.path) for (const listener of client.listeners) listener.pointerMoved?.(step);
  return answer;
}

/** An outside driver does not say where text went, so the app is asked. In doubt, the text is not written down. */
export async function learnIfSecret(call: Call, { sensitive }: Tool, args: Record<string, unknown>): Promise<void> {
  if (sensitive === undefined) return;
  const text = [args[sensitive] as string | string[]].flat().join('+');
  const namesKeys = sensitive.startsWith('key');
  if (namesKeys && !/^(shift\+)?.$/iu.test(text)) return void (call.textIsPublic = true);
  const learn = async (): Promise<void> => {
    const scene = await call.driver.scene();
    const window =
      scene.find(args.window_id as number) ?? scene.windows.findLast(({ pid }) => pid === args.pid) ?? scene.active;
    if (!window) return;
    await call.backend.windows.acknowledge(window, call.progress);
    const exposure = await exposureOf(call, window);
    if (exposure === 'password' && !namesKeys) call.driver.secrets.add(text.split(/[\t\r\n]/).findLast(Boolean) ?? '');
    call.textIsPublic = exposure === 'none' || (exposure === 'near' && !(await wentIntoPassword(call, window, text)));
  };
  await learn().catch(tolerate());
}
