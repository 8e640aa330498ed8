import { runInThisContext } from 'node:vm';

type Forward = <Args extends unknown[]>(call: (...args: Args) => void, ...args: Args) => void;

/**
 * Gives a function that makes a call as if from where `callee` was called. Playwright takes a test's place from the
 * stack, and a cell is to be listed, and picked by `file:line`, where it is declared.
 */
export function atCallerOf(callee: (...args: never[]) => unknown): Forward {
  const original = Object.getOwnPropertyDescriptor(Error, 'prepareStackTrace');
  const holder = {} as { stack: NodeJS.CallSite[] };
  Error.prepareStackTrace = (_, sites) => sites;
  Error.captureStackTrace(holder, callee);
  const [site] = holder.stack;
  Object.defineProperty(Error, 'prepareStackTrace', original ?? { value: undefined });
  return runInThisContext(`(call, ...args) =>\n${' '.repeat((site?.getColumnNumber() ?? 1) - 1)}call(...args)`, {
    filename: site?.getFileName() ?? undefined,
    lineOffset: (site?.getLineNumber() ?? 2) - 2,
  }) as Forward;
}
