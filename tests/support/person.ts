import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program on the desktop, on an X connection of its own, and gives its output. */
export async function runOn(desktop, command, ...args) {
  return (await promisify(execFile)(command, args.map(String), { env: desktop.env, timeout: 20_000 })).stdout;
}

/** A person at the keyboard and mouse. */
export const person = (desktop, ...args) => runOn(desktop, 'xdotool', ...args);

export const keymapOf = (desktop) => runOn(desktop, 'xmodmap', '-pke');

/** The locked layout group, and whether Caps Lock and Num Lock are on. */
export async function locksOf(desktop) {
  const script = `
import ctypes, json
x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
state = (ctypes.c_ubyte * 32)()
x11.XkbGetState(ctypes.c_void_p(x11.XOpenDisplay(None)), 0x100, state)
print(json.dumps({"group": state[0], "caps": bool(state[9] & 2), "num": bool(state[9] & 16), "held": state[7]}))`;
  return JSON.parse(await runOn(desktop, '/usr/bin/python3', '-c', script));
}

export function lockGroup(desktop, group) {
  const script = `
import ctypes
x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
x11.XkbLockGroup(display, 0x100, ${group})
x11.XSync(display, 0)`;
  return runOn(desktop, '/usr/bin/python3', '-c', script);
}
