import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { DesktopHost } from '../contract/desktop';
import { readFrom } from '../contract/files';
import { describeExit, type Launch } from '../contract/processes';
import type { Progress } from '../contract/progress';
import { assertPresent, installRemedy, videoEncoder } from '../desktop/requirements';

const reading = '-hide_banner -nostdin -loglevel error -probesize 32 -threads 1 -f ivf';
const encoding = [
  '-filter_threads 1 -vsync passthrough -c:v libx264 -preset ultrafast -tune zerolatency -threads 1 -qp 24 -g 100',
  '-colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1',
  // In fragments, each written at once, the file plays wherever it breaks off.
  '-f mp4 -movflags empty_moov+default_base_moof -frag_duration 200000 -flush_packets 1 -y',
].join(' ');

export function assertEncoderPresent(): void {
  assertPresent([videoEncoder], `${installRemedy} To run without video, set the option evidence to 'off'.`);
}

/** An ffmpeg process, owned by the desktop like any other, that reads frames from a socket. */
export class Encoder {
  readonly socket: string;
  readonly #host: DesktopHost;
  readonly #file: string;
  #launch: Launch | undefined;

  constructor(host: DesktopHost, file: string) {
    this.#host = host;
    this.#file = file;
    this.socket = join(host.env.XDG_RUNTIME_DIR!, `video-${randomBytes(4).toString('hex')}`);
  }

  /** Call once the socket is listened on. */
  async start(): Promise<void> {
    const args = [...reading.split(' '), '-i', `unix:${this.socket}`, ...encoding.split(' '), `file:${this.#file}`];
    this.#launch = await this.#host.launcher.launch({ command: 'ffmpeg', args, env: {}, cwd: '/', oracle: true });
  }

  /** Call before the last frame is sent: an encoder that has gone by then has cut the video short. */
  assertRunning(): void {
    if (this.#launch?.exit) throw this.#failure(`${describeExit(this.#launch.exit)} before the recording ended`);
  }

  /** Call after the last frame. Resolves once the file is final. */
  async finish(progress: Progress): Promise<void> {
    const exit = await this.#host.backend.changes.until(progress, () => this.#launch!.exit);
    if (!exit) throw this.#failure('hung, and was ended');
    // Some versions exit with 0 after a failed write.
    if (exit.code !== 0 || this.#complaint() !== '') throw this.#failure(describeExit(exit));
  }

  async end(): Promise<void> {
    await this.#launch?.end();
  }

  #complaint(): string {
    return readFrom(this.#launch!.files.stderr, -1000).toString().trim();
  }

  #failure(what: string): Error {
    return new Error(`the video encoder, ffmpeg, ${what}${this.#complaint() && `: ${this.#complaint()}`}`);
  }
}
