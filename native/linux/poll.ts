/**
 * Wraps a callback for `koffi.node.poll`, which calls it outside Node's callback scope. The promises that it settles
 * would otherwise wait until something else woke the event loop.
 */
export function polled(callback: () => void): () => void {
  return () => {
    setImmediate(() => {});
    callback();
  };
}
