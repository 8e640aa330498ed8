import { setMaxListeners } from 'node:events';
import type { ApiStep, CallListener, CallRecord, CallStart } from '../contract/listener';
import { Progress, sharedAbort } from '../contract/progress';
import type { RefusalResult, ToolResult } from '../contract/records';
import { Refusal } from '../contract/refusal';
import { validate } from '../contract/validation';
import { asToolResult, forTheRecord, imagesOf, refusalOf } from './answers';
import type { App } from './apps';
import { Call, Client, type DeliveryMode } from './call';
import { ClientSessions, type Stay } from './client-sessions';
import type { Driver } from './driver';
import { type ToolInput, type ToolName, toolNamed, type ToolOutput, tools } from './registry';
import { goesTo, learnIfSecret, type Relay, relayCall, type Relayed } from './relay';
import { sessionName, timeoutOf, type Tool } from './tool';

export interface CallOptions {
  /** Cuts this call short. */
  signal?: AbortSignal | undefined;
  /** The caller named the tool, so an outside driver is to get the call. Locators use this process's. */
  direct?: boolean;
  /** Gets what the listeners get of this call. */
  onRecord?: ((record: CallRecord) => void) | undefined;
}

interface Answer {
  tool: Tool | undefined;
  isError: boolean;
  structuredContent: Record<string, unknown>;
  images: Buffer[];
  /** As a driver in another process worded it. */
  content?: ToolResult['content'];
}

/** One client's door to a desktop. Every call of every tool, from any interface, passes through `#track`. */
export class Session {
  /** The calls of the public API that are under way, the latest last. */
  readonly steps: ApiStep[] = [];
  readonly #sessions: ClientSessions;
  readonly #transport: string;
  readonly #inFlight = new Set<Promise<unknown>>();
  #abort = sharedAbort();
  #ended = false;

  constructor(
    readonly driver: Driver,
    transport = 'in-process',
    idleMs?: number,
  ) {
    this.#sessions = new ClientSessions(driver, idleMs);
    this.#transport = transport;
  }

  /** For calls that name no delivery of their own. */
  set delivery(mode: DeliveryMode) {
    this.#sessions.delivery = mode;
  }

  /** Fires when the calls that are under way are to stop. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  listen(listener: CallListener): () => void {
    this.#sessions.listeners.add(listener);
    return () => this.#sessions.listeners.delete(listener);
  }

  /** Calls a tool, and answers as MCP does. It never rejects. */
  async call(name: string, args: unknown = {}, options?: CallOptions): Promise<ToolResult> {
    const { tool, isError, structuredContent, images, content } = await this.#track(name, args, options);
    if (content) return { isError, structuredContent, content };
    const text = (!isError && tool?.summarize?.(structuredContent)) || JSON.stringify(structuredContent);
    const pictures = images.map(
      (png) => ({ type: 'image', mimeType: 'image/png', data: png.toString('base64') }) as const,
    );
    return { isError, structuredContent, content: [{ type: 'text', text }, ...pictures] };
  }

  /** Calls a tool, and throws its refusal. A picture comes as `png`. */
  async run<Name extends ToolName>(
    name: Name,
    args: ToolInput<Name>,
    options?: CallOptions,
  ): Promise<ToolOutput<Name> & { png?: Buffer }> {
    const { isError, structuredContent, images } = await this.#track(name, args, options);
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
    await Promise.all([this.#sessions.releaseAll(), this.driver.relay?.rest(true)]);
    if (!this.#ended && this.#abort === aborted) this.#abort = sharedAbort();
    await this.#sessions.endRecordings();
  }

  /** The same, for good. */
  async end(): Promise<void> {
    this.#ended = true;
    await this.interrupt().finally(() => this.#sessions.endAll());
  }

  #track(name: string, args: unknown, options: CallOptions = {}): Promise<Answer> {
    const { relay } = this.driver;
    const elsewhere = relay && goesTo(relay, name, options.direct === true);
    const answer = (elsewhere ? this.#relay(relay, name, args, options) : this.#answer(name, args, options)).finally(
      () => this.#inFlight.delete(answer),
    );
    this.#inFlight.add(answer);
    return answer;
  }

  async #answer(name: string, given: unknown, { signal, onRecord }: CallOptions): Promise<Answer> {
    const tool = toolNamed(name);
    const start = this.#begin(name, this.#transport);
    let stay: Stay | undefined;
    let call: Call | undefined;
    let isError = false;
    let structuredContent: Record<string, unknown>;
    try {
      if (!tool)
        throw new Refusal(
          'unsupported',
          `There is no tool "${name}". The tools are: ${Object.keys(tools).join(', ')}.`,
        );
      stay = this.#enter(tool, given);
      if (stay?.after) await stay.after;
      const args = validate(tool.input, given, `arguments for ${name}`) as Record<string, unknown>;
      const progress = new Progress(timeoutOf(tool, args), signal ? either(this.signal, signal) : this.signal);
      const current = (call = new Call(this.driver, stay?.client ?? new Client(this.#sessions), start, progress));
      current.progress.throwIfAborted();
      const { fault } = this.driver.host;
      if (fault)
        throw new Refusal(
          'desktop_unavailable',
          `The desktop is broken: ${fault}. See desktop.log in the test's output.`,
        );
      const app = tool.unordered ? undefined : this.#appOf(current.client, args);
      const run = (): Promise<unknown> => tool.run(current, args).finally(() => current.afterwards?.());
      structuredContent = (await (app ? current.inTurn(app, run) : run())) as Record<string, unknown>;
    } catch (error) {
      isError = true;
      structuredContent = refusalOf(error, call?.outcome, this.driver.secrets);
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
    for (const listener of stay?.client.listeners ?? this.#sessions.listeners) listener.afterCall(record);
    onRecord?.(record);
    stay?.leave();
    return { tool, isError, structuredContent, images };
  }

  async #relay(relay: Relay, name: string, given: unknown, { signal }: CallOptions): Promise<Answer> {
    const tool = toolNamed(name);
    const progress = new Progress(timeoutOf(tool, {}), signal ? either(this.signal, signal) : this.signal);
    const call = new Call(this.driver, new Client(this.#sessions), this.#begin(name, relay.transport), progress);
    const { told, ...result }: Relayed = await relayCall(call, relay, given).catch((error: unknown) =>
      asToolResult(refusalOf(error)),
    );
    const { isError, structuredContent } = result;
    const [ended, images] = [performance.now(), imagesOf(result)];
    if (tool && !told && given) await learnIfSecret(call, tool, given as Record<string, unknown>);
    const written = told?.arguments ?? forTheRecord(given, call.textIsPublic ? undefined : tool?.sensitive);
    const record = { ...call.start, ended, arguments: written, isError, structuredContent, images, aimed: call.aimed };
    for (const listener of this.#sessions.listeners) listener.afterCall(record);
    return { ...result, tool, images };
  }

  #begin(tool: string, transport: string): CallStart {
    const kind = toolNamed(tool)?.kind ?? 'observation';
    return { id: ++this.driver.calls, tool, kind, transport, started: performance.now(), step: this.steps.at(-1) };
  }

  /** Before the arguments are checked, so that the session's recording has its refused calls too. */
  #enter(tool: Tool, given: unknown): Stay | undefined {
    if (tool.outsideSessions || this.#ended) return undefined;
    const name = (given as { session?: unknown } | null)?.session;
    return this.#sessions.enter(name === undefined ? name : validate(sessionName, name, 'session'));
  }

  /** Found without waiting for anything, so that calls take their turns in the order in which they were made. */
  #appOf(client: Client, { element_token, pid, window_id }: Record<string, unknown>): App | undefined {
    if (typeof element_token === 'string') return client.observations.resolve(element_token).observation.app;
    if (typeof pid === 'number') return this.driver.apps.find(pid);
    return typeof window_id === 'number' ? this.driver.appOfWindow(window_id) : undefined;
  }
}

function either(...signals: AbortSignal[]): AbortSignal {
  const signal = AbortSignal.any(signals);
  setMaxListeners(0, signal);
  return signal;
}
