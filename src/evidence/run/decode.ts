import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const decodeMs = 300_000;
/** Frames are timed to a fiftieth of a second, and two never share a time. */
const slackMs = 100;

/** Decodes every frame of a video. Gives what is wrong with it, if anything; it must last until `durationMs`. */
export async function problemOfVideo(file: string, durationMs = 0): Promise<string | undefined> {
  const input = ['-nostdin', '-loglevel', 'error', '-xerror', '-threads', '1', '-f', 'mp4', '-i', `file:${file}`];
  const output = ['-vsync', 'passthrough', '-enc_time_base', '1:1000', '-f', 'framecrc', '-'];
  const { stdout, stderr } = await promisify(execFile)('ffmpeg', [...input, ...output], {
    timeout: decodeMs,
    killSignal: 'SIGKILL',
    maxBuffer: Infinity,
  }).catch((error: Error & { stderr?: string }) => ({ stdout: '', stderr: error.stderr || error.message }));
  if (stderr.trim() !== '') return `does not decode: ${stderr.trim().split('\n')[0]}`;
  const last = stdout.match(/^0,.*/gm)?.at(-1);
  if (!last) return 'does not decode: it has no frame';
  const endMs = Number(last.split(',')[2]);
  return endMs + slackMs < durationMs ? `is cut: it ends at ${endMs} ms of ${Math.round(durationMs)}` : undefined;
}
