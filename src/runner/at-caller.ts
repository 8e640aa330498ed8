import { runInThisContext } from 'node:vm';

type Forward = <Args extends unknown[], Result>(call: (...args: Args) => Result, ...args: Args) => Result;

/**
 * Gives a function that makes a call as if from where `callee` was called, Playwright's own frames aside.
 * Playwright takes from the stack where a test is declared, and where an inline snapshot is to be rewritten.
 */
export function atCallerOf(callee: (...args: never[]) => unknown): Forward {
  const original = Object.getOwnPropertyDescriptor(Error, 'prepareStackTrace');
  const holder = {} as { stack: NodeJS.CallSite[] };
  Error.prepareStackTrace = (_, sites) => sites;
  Error.captureStackTrace(holder, callee);
  const site = holder.stack.find(
    (frame) => !/^node:|node_modules.playwright(-core)?.lib/.test(frame.getFileName() ?? ''),
  );
  Object.defineProperty(Error, 'prepareStackTrace', original ?? { value: undefined });
  return runInThisContext(`(call, ...args) =>\n${' '.repeat((site?.getColumnNumber() ?? 1) - 1)}call(...args)`, {
    filename: site?.getFileName() ?? undefined,
    lineOffset: (site?.getLineNumber() ?? 2) - 2,
  }) as Forward;
}
