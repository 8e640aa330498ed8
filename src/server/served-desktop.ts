import type { DesktopSettings } from '../contract/desktop';
import type { CallListener } from '../contract/listener';
import { isRefusal, messageOf, Refusal } from '../contract/refusal';
import type { Secrets } from '../contract/secrets';
import { joinDesktop, startDesktop } from '../desktop';
import { SharedDesktop } from '../desktop/sharing';
import { asToolResult, refusalOf } from '../driver/answers';
import { Driver } from '../driver/driver';
import { Session } from '../driver/session';
import { Recorder } from '../evidence/recorder';
import { recordOf } from './call-log';
import type { Door } from './door';
import { listTools } from './schemas';

export interface Serving {
  /** How the clients come, for `get_config` and the transcript. */
  transport: string;
  secrets: Secrets;
  transcript: CallListener | undefined;
}

/** A desktop that starts when it is first needed, with a door for each client. Under a test, it is the test's. */
export class ServedDesktop {
  readonly #shared = SharedDesktop.inherited();
  #driver: Promise<Driver> | undefined;

  constructor(
    readonly settings: DesktopSettings,
    readonly idleMs: number | undefined,
    readonly serving: Serving,
  ) {}

  start(): Promise<Driver> {
    const shared = this.#shared;
    return (this.#driver ??= (shared ? joinDesktop(shared) : startDesktop(this.settings)).then((host) => {
      const driver = new Driver(host, this.serving.secrets);
      driver.record = (request) => new Recorder(driver, request);
      return driver;
    }));
  }

  /** Resolves once no start is under way, with the driver if there is one. */
  async started(): Promise<Driver | undefined> {
    return this.#driver?.catch(() => undefined);
  }

  open(): Door {
    const { transport, transcript } = this.serving;
    let session: Promise<Session> | undefined;
    const openSession = async (): Promise<Session> => {
      const opened = new Session(await this.start(), transport, this.idleMs);
      if (transcript) opened.listen(transcript);
      return opened;
    };
    const shared = this.#shared;
    return {
      listTools: () => listTools(!shared && this.settings.desktopKind !== 'native'),
      callTool(tool, args = {}, options) {
        const asked = { id: 0, tool, transport, started: performance.now(), arguments: args };
        return (session ??= openSession()).then(
          (opened) => {
            if (shared) opened.driver.guards = shared.read().guards;
            return opened.call(tool, args, options);
          },
          (error: unknown) => {
            const why = isRefusal(error) ? error.message : `${messageOf(error)}. Run "npx deskwright doctor".`;
            const result = asToolResult(refusalOf(new Refusal('desktop_unavailable', `No desktop started. ${why}`)));
            transcript?.afterCall(recordOf(asked, result));
            return result;
          },
        );
      },
      close: async () => (await session?.catch(() => undefined))?.end(),
    };
  }

  async stop(): Promise<void> {
    await (await this.started())?.host.stop();
  }
}
