// The floor of a piece of work: its D-Bus calls, encoded beforehand, with answers that are counted and not read.
'use strict';

const { once } = require('node:events');
const { marshall } = require('dbus-native/lib/message');
const { Bus } = require('#native/atspi/bus');
const { connectUnbuffered, gatherIfMany } = require('#native/atspi/gathering');

/** Each call of `work`, with how many answers had come on its bus before it was made. */
async function record(work) {
  const { call } = Bus.prototype;
  const calls = [];
  const answers = {};
  Bus.prototype.call = function (request) {
    const { bus, path, face, member, signature, body } = request;
    const message = { serial: calls.length + 2, destination: bus, path, interface: face, member, signature, body };
    calls.push({ address: this.address, member, after: (answers[this.address] ??= 0), bytes: marshall(message) });
    return call.call(this, request).finally(() => answers[this.address]++);
  };
  await work().finally(() => (Bus.prototype.call = call));
  return calls;
}

/** A socket that has been let in, and that nothing else reads. */
async function openBare(busAddress, closing) {
  const connection = connectUnbuffered(busAddress);
  closing.add(() => connection.stream.destroy());
  const daemon = 'org.freedesktop.DBus';
  connection.message({
    serial: 1,
    destination: daemon,
    path: '/org/freedesktop/DBus',
    interface: daemon,
    member: 'Hello',
  });
  await once(connection, 'message');
  return connection.stream.removeAllListeners('readable');
}

/** Runs `work` once, and gives a function that makes the same calls, each no sooner than it could be known. */
async function bareCallsOf(work, closing) {
  // The odd call to the registry is left out.
  const all = await record(work);
  const { address } = all.find(({ member }) => member === 'GetItems');
  const calls = all.filter((call) => call.address === address);
  const socket = await openBare(calls[0].address, closing);
  const waves = Map.groupBy(calls, ({ after }) => after);
  const due = new Map([...waves].map(([after, wave]) => [after, Buffer.concat(wave.map(({ bytes }) => bytes))]));
  const signal = 4;
  return () =>
    new Promise((resolve) => {
      let [sent, answers, skip, rest] = [0, 0, 0, Buffer.alloc(0)];
      const send = (after) => {
        if (!due.has(after)) return;
        sent += waves.get(after).length;
        socket.write(due.get(after));
      };
      const take = (chunk) => {
        const data = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
        let at = skip;
        for (; at + 16 <= data.length; at += 16 + ((data.readUInt32LE(at + 12) + 7) & ~7) + data.readUInt32LE(at + 4))
          if (data[at + 1] !== signal) send(++answers);
        [skip, rest] = [Math.max(0, at - data.length), data.subarray(at)];
        gatherIfMany(socket, sent - answers);
        if (answers < calls.length || skip > 0) return;
        socket.off('data', take);
        resolve();
      };
      socket.on('data', take).resume();
      send(0);
    });
}

module.exports = { bareCallsOf };
