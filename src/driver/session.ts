import type { CallListener, CallStart } from '../contract/listener';
import { Progress, sharedAbort } from '../contract/progress';
import type { RefusalResult, ToolResult } from '../contract/records';
import { isRefusal, messageOf, Refusal, type RefusalCode } from '../contract/refusal';
import { redacted } from '../contract/secrets';
import { validate } from '../contract/validation';
import type { App } from './apps';
import { Call, Client, type DeliveryMode } from './call';
import { releaseHeld } from './dispatch';
import type { Driver } from './driver';
import { type ToolInput, type ToolName, type ToolOutput, tools } from './registry';
import type { Tool } from './tool';
import { endRecording } from './tools/recording';

const defaultTimeoutMs = 10_000;

/** Failures after which it is known what was sent. After any other, once something has gone out, it is not. */
const effectAfterSending: Partial<Record<RefusalCode, RefusalResult['effect']>> = {
  text_unconfirmed: 'unverifiable',
  user_interrupted: 'partial',
  focus_lost: 'partial',
  value_mismatch: 'partial',
};

interface Answer {
  tool: Tool | undefined;
  isError: boolean;
  structuredContent: Record<string, unknown>;
  images: Buffer[];
}

/** One client's door to a desktop. Every call of every tool, from any interface, passes through `#answer`. */
export class Session {
  readonly #client = new Client();
  readonly #transport: string;
  readonly #inFlight = new Set<Promise<unknown>>();
  #abort = sharedAbort();
  #ended = false;

  constructor(
    readonly driver: Driver,
    transport = 'in-process',
  ) {
    this.#transport = transport;
  }

  /** For calls that name no delivery of their own. */
  set delivery(mode: DeliveryMode) {
    this.#client.delivery = mode;
  }

  /** Fires when the calls that are under way are to stop. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  listen(listener: CallListener): () => void {
    this.#client.listeners.add(listener);
    return () => this.#client.listeners.delete(listener);
  }

  /** Calls a tool, and answers as MCP does. It never rejects. */
  async call(name: string, args: unknown = {}): Promise<ToolResult> {
    const { tool, isError, structuredContent, images } = await this.#track(name, args);
    const text = (!isError && tool?.summarize?.(structuredContent)) || JSON.stringify(structuredContent);
    const pictures = images.map(
      (png) => ({ type: 'image', mimeType: 'image/png', data: png.toString('base64') }) as const,
    );
    return { isError, structuredContent, content: [{ type: 'text', text }, ...pictures] };
  }

  /** Calls a tool, and throws its refusal. A picture comes as `png`. */
  async run<Name extends ToolName>(name: Name, args: ToolInput<Name>): Promise<ToolOutput<Name> & { png?: Buffer }> {
    const { isError, structuredContent, images } = await this.#track(name, args);
    if (!isError)
      return { ...structuredContent, ...(images[0] && { png: images[0] }) } as ToolOutput<Name> & { png?: Buffer };
    const { code, message, ...details } = structuredContent as RefusalResult;
    throw new Refusal(code, message, details);
  }

  /** Cuts short the calls that are under way, lets go of what this client holds down, and ends its recording. Later calls work again. */
  async interrupt(): Promise<void> {
    const aborted = this.#abort;
    aborted.abort();
    await Promise.all(this.#inFlight);
    await releaseHeld(this.driver, this.#client);
    if (!this.#ended && this.#abort === aborted) this.#abort = sharedAbort();
    await endRecording(this.#client);
  }

  /** The same, for good. */
  async end(): Promise<void> {
    this.#ended = true;
    await this.interrupt();
    this.#client.observations.clear();
  }

  #track(name: string, args: unknown): Promise<Answer> {
    const answer = this.#answer(name, args).finally(() => this.#inFlight.delete(answer));
    this.#inFlight.add(answer);
    return answer;
  }

  async #answer(name: string, given: unknown): Promise<Answer> {
    const tool = Object.hasOwn(tools, name) ? (tools[name as ToolName] as Tool) : undefined;
    const start: CallStart = {
      id: ++this.driver.calls,
      tool: name,
      kind: tool?.kind ?? 'observation',
      transport: this.#transport,
      started: performance.now(),
    };
    let call: Call | undefined;
    let isError = false;
    let structuredContent: Record<string, unknown>;
    try {
      if (!tool)
        throw new Refusal(
          'unsupported',
          `There is no tool "${name}". The tools are: ${Object.keys(tools).join(', ')}.`,
        );
      const args = validate(tool.input, given, `arguments for ${name}`) as Record<string, unknown>;
      const timeoutMs = (args.timeout_ms as number | undefined) ?? tool.timeoutMs ?? defaultTimeoutMs;
      const current = (call = new Call(this.driver, this.#client, start, new Progress(timeoutMs, this.signal)));
      current.progress.throwIfAborted();
      const { fault } = this.driver.host;
      if (fault)
        throw new Refusal(
          'desktop_unavailable',
          `The desktop is broken: ${fault}. See desktop.log in the test's output.`,
        );
      const app = tool.unordered ? undefined : this.#appOf(args);
      const run = (): Promise<unknown> => tool.run(current, args);
      structuredContent = (await (app ? current.inTurn(app, run) : run())) as Record<string, unknown>;
    } catch (error) {
      isError = true;
      structuredContent = this.#refusalOf(error, call);
    }
    const images = isError ? [] : call!.images;
    const written = forTheRecord(given, call?.textIsPublic ? undefined : tool?.sensitive);
    const record = {
      ...start,
      ended: performance.now(),
      arguments: written,
      isError,
      structuredContent,
      images,
      aimed: call?.aimed ?? { path: [] },
    };
    for (const listener of this.#client.listeners) listener.afterCall(record);
    return { tool, isError, structuredContent, images };
  }

  /** Found without waiting for anything, so that calls take their turns in the order in which they were made. */
  #appOf({ element_token, pid, window_id }: Record<string, unknown>): App | undefined {
    if (typeof element_token === 'string') return this.#client.observations.resolve(element_token).observation.app;
    if (typeof pid === 'number') return this.driver.apps.find(pid);
    return typeof window_id === 'number' ? this.driver.appOfWindow(window_id) : undefined;
  }

  #refusalOf(error: unknown, call: Call | undefined): RefusalResult {
    const refusal = isRefusal(error)
      ? error
      : new Refusal(
          'internal_error',
          `Deskwright failed: ${messageOf(error)}. Please report this, with the transcript.`,
          { stack: (error as Error).stack },
        );
    const { sent, route, delivery } = call?.outcome ?? ({ sent: false, route: 'none', delivery: 'none' } as const);
    const message = this.driver.secrets.redact(refusal.message);
    const answer = { ...refusal.details, code: refusal.code, message, route, delivery };
    if (sent === false) return { ...answer, sent, effect: 'refused' };
    const effect = effectAfterSending[refusal.code];
    if (effect) return { ...answer, sent: true, effect };
    const doubt = 'Input may have reached the app, so it was not sent again; look at the app before you repeat it.';
    return {
      ...answer,
      code: 'outcome_unknown',
      cause: refusal.code,
      message: `${message} ${doubt}`,
      sent: 'unknown',
      effect: 'unverifiable',
    };
  }
}

/** Environment variables are written down by name only. */
function forTheRecord(args: unknown, withheld: string | undefined): unknown {
  if (typeof args !== 'object' || args === null) return args;
  const { env } = args as { env?: unknown };
  return {
    ...args,
    ...(withheld !== undefined && withheld in args && { [withheld]: redacted }),
    ...(env !== undefined && { env: typeof env === 'object' && env !== null ? Object.keys(env) : redacted }),
  };
}
