import koffi from 'koffi';

export interface Poll {
  /** Whether the callback also runs when there is room to write. */
  awaitRoom(writable: boolean): void;
  close(): void;
}

/** Calls back whenever a socket has something to read, or has closed. */
export function poll(fd: number, callback: () => void): Poll {
  const wake = (): void => {
    // koffi calls this outside Node's callback scope, so what it settles would wait until something else woke the loop.
    setImmediate(() => {});
    try {
      callback();
    } catch (error) {
      // Thrown into koffi, it would never be reported, and no more JavaScript would run.
      setImmediate(() => {
        throw error;
      });
    }
  };
  const events = { readable: true, disconnect: true };
  const handle = koffi.node.poll(fd, events, wake);
  return { awaitRoom: (writable) => handle.start({ ...events, writable }, wake), close: () => handle.close() };
}
