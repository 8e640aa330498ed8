// Unix sockets that carry file descriptors, which Node's own cannot. The layouts are those of 64-bit Linux.
import { closeSync } from 'node:fs';
import koffi from 'koffi';
import { bind } from '../x11/libraries';
import { type Poll, poll } from './poll';

const libc = 'libc.so.6';
const socket = bind<number>(libc, 'int socket(int, int, int)');
const connect = bind<number>(libc, 'int connect(int, const void *, uint32_t)');
const bindAddress = bind<number>(libc, 'int bind(int, const void *, uint32_t)');
const listen = bind<number>(libc, 'int listen(int, int)');
const accept = bind<number>(libc, 'int accept4(int, void *, void *, int)');
const getOption = bind<number>(libc, 'int getsockopt(int, int, int, void *, void *)');
const sendMessage = bind<number>(libc, 'intptr_t sendmsg(int, const void *, int)');
const receiveMessage = bind<number>(libc, 'intptr_t recvmsg(int, void *, int)');

const [AF_UNIX, SOCK_STREAM, SOCK_NONBLOCK, SOCK_CLOEXEC] = [1, 1, 0o4000, 0o2000000];
const [SOL_SOCKET, SCM_RIGHTS, SO_PEERCRED] = [1, 1, 17];
const [MSG_NOSIGNAL, MSG_CMSG_CLOEXEC] = [0x4000, 0x40000000];
const [EINTR, EAGAIN] = [4, 11];
/** What libwayland takes in one message. */
const mostFds = 28;
const controlHeader = 16;

/** A `msghdr` with its one `iovec`, and the memory that they point to. */
const header = Buffer.alloc(72);
const control = Buffer.alloc(controlHeader + 4 * 256);
const incoming = Buffer.alloc(64 * 1024);

/** A poll that nothing refers to is collected, and stops. */
const listeners: unknown[] = [];

function describe(data: Buffer, controlBytes: number): Buffer {
  header.writeBigUInt64LE(koffi.address(header) + 56n, 16);
  header.writeBigUInt64LE(1n, 24);
  header.writeBigUInt64LE(koffi.address(control), 32);
  header.writeBigUInt64LE(BigInt(controlBytes), 40);
  header.writeBigUInt64LE(koffi.address(data), 56);
  header.writeBigUInt64LE(BigInt(data.length), 64);
  return header;
}

function open(path: string, step: typeof connect): number {
  const address = Buffer.concat([Buffer.of(AF_UNIX, 0), Buffer.from(`${path}\0`)]);
  const fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (fd >= 0 && step(fd, address, address.length) === 0) return fd;
  const errno = koffi.errno();
  if (fd >= 0) closeSync(fd);
  throw new Error(`The socket ${path} could not be opened (errno ${errno}).`);
}

export class FdSocket {
  /** The descriptors are the listener's to close. */
  onData: (data: Buffer, fds: number[]) => void = () => {};
  onClose: () => void = () => {};
  readonly #fd: number;
  readonly #poll: Poll;
  readonly #unsent: { data: Buffer; fds: number[] }[] = [];
  #blocked = false;
  #closed = false;

  static connect(path: string): FdSocket {
    return new FdSocket(open(path, connect));
  }

  /** Listens for as long as this process lives. */
  static listen(path: string, onClient: (client: FdSocket) => void): void {
    const fd = open(path, bindAddress);
    listen(fd, 128);
    const acceptAll = (): void => {
      for (let client; (client = accept(fd, null, null, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;)
        onClient(new FdSocket(client));
    };
    listeners.push(poll(fd, acceptAll));
  }

  private constructor(fd: number) {
    this.#fd = fd;
    this.#poll = poll(fd, this.#wake);
  }

  get peerPid(): number {
    const credentials = new Int32Array(3);
    getOption(this.#fd, SOL_SOCKET, SO_PEERCRED, credentials, Uint32Array.of(credentials.byteLength));
    return credentials[0]!;
  }

  /** Never blocks. It closes `fds` once they have gone out. */
  send(data: Buffer, fds: number[] = []): void {
    if (this.#closed) return fds.forEach((fd) => closeSync(fd));
    // A descriptor needs a byte to travel with, and must not come after the message that uses it.
    let from = 0;
    for (; fds.length - from * mostFds > mostFds; from++)
      this.#unsent.push({ data: data.subarray(from, from + 1), fds: fds.slice(from * mostFds, (from + 1) * mostFds) });
    this.#unsent.push({ data: data.subarray(from), fds: fds.slice(from * mostFds) });
    if (!this.#blocked) this.#write();
  }

  /** Hands over all that has arrived. */
  read(): void {
    while (!this.#closed) {
      const length = receiveMessage(this.#fd, describe(incoming, control.length), MSG_CMSG_CLOEXEC);
      if (length < 0 && koffi.errno() === EINTR) continue;
      if (length < 0 && koffi.errno() === EAGAIN) return;
      if (length <= 0) return this.close();
      const count = header.readUInt32LE(40) > 0 ? (control.readUInt32LE(0) - controlHeader) / 4 : 0;
      const fds = Array.from({ length: count }, (_, index) => control.readInt32LE(controlHeader + 4 * index));
      this.onData(Buffer.from(incoming.subarray(0, length)), fds);
    }
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#poll.close();
    for (const fd of [this.#fd, ...this.#unsent.splice(0).flatMap(({ fds }) => fds)]) closeSync(fd);
    this.onClose();
  }

  readonly #wake = (): void => {
    if (this.#blocked) this.#write();
    this.read();
  };

  #write(): void {
    for (let next; (next = this.#unsent[0]);) {
      const { data, fds } = next;
      control.writeBigUInt64LE(BigInt(controlHeader + 4 * fds.length), 0);
      for (const [index, word] of [SOL_SOCKET, SCM_RIGHTS, ...fds].entries()) control.writeInt32LE(word, 8 + 4 * index);
      const controlBytes = fds.length > 0 ? controlHeader + 8 * Math.ceil(fds.length / 2) : 0;
      const sent = sendMessage(this.#fd, describe(data, controlBytes), MSG_NOSIGNAL);
      if (sent < 0 && koffi.errno() === EINTR) continue;
      if (sent < 0 && koffi.errno() === EAGAIN) break;
      // A peer that has gone may have said why, which is still to be read.
      for (const fd of fds.splice(0)) closeSync(fd);
      if (sent >= 0 && sent < data.length) next.data = data.subarray(sent);
      else this.#unsent.shift();
    }
    if (this.#blocked === this.#unsent.length > 0) return;
    this.#blocked = !this.#blocked;
    this.#poll.awaitRoom(this.#blocked);
  }
}
