import { randomInt } from 'node:crypto';
import type { Progress } from '../../src/contract/progress';
import { ignoreXError, type XConnection } from './connection';
import { clientMessage, readProperty } from './properties';
import { EventType, typeOf } from './protocol';
import { getWindowAttributes, sendEvent } from './requests';
import type { XWindow } from './window-reader';

/** Tk answers pings without advertising it. Its apps list a window of theirs on the root, each as `<hex id> <name>`. */
export async function answersPing(x: XConnection, window: XWindow): Promise<boolean> {
  if (window.advertisesPing) return true;
  const entries = (await readProperty(x, x.root, 'InterpRegistry')).data.toString('latin1').split('\0');
  return entries.some((entry) => x.isSameClient(Number.parseInt(entry, 16), window.id));
}

/**
 * An app reads its events in order, so its echo of a ping proves that it has read all that came before. The echo goes
 * to the root, where this connection must have selected structure and substructure events: toolkits differ in the mask.
 */
export async function ping(x: XConnection, window: number, progress: Progress): Promise<'echoed' | 'gone' | 'late'> {
  const nonce = randomInt(1, 2 ** 31);
  const { promise: answer, resolve, reject } = Promise.withResolvers<'echoed' | 'gone'>();
  const stop = x.onEvent((event) => {
    const type = typeOf(event);
    const echo = type === EventType.ClientMessage && event.readUInt32LE(12) === x.atoms._NET_WM_PING;
    if (echo && event.readUInt32LE(16) === nonce && event.readUInt32LE(20) === window) resolve('echoed');
    const withdrawn = type === EventType.DestroyNotify || type === EventType.UnmapNotify;
    if (withdrawn && event.readUInt32LE(8) === window) resolve('gone');
  });
  x.send(sendEvent, 0, window, 0, clientMessage(x, window, 'WM_PROTOCOLS', [x.atoms._NET_WM_PING, nonce, window]));
  x.ask(getWindowAttributes, window)
    .catch(ignoreXError)
    .then((attributes) => attributes?.[26] || resolve('gone'), reject);
  return progress.race(answer, () => 'late' as const).finally(stop);
}
