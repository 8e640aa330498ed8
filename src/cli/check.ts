import { resolve } from 'node:path';
import { checkRun } from '../evidence/run/check';
import { tallyOf } from '../evidence/run/summary';

/** Prints a line for each thing wrong with a run, or one that says what was checked. */
export async function check(directory: string): Promise<void> {
  const { problems, results, videos, processes } = await checkRun(resolve(directory));
  for (const problem of problems) console.log(problem);
  if (problems.length > 0) process.exitCode = 1;
  else
    console.log(
      `The evidence is whole: ${tallyOf(results)}; ${videos} videos decode; ${processes} processes have ended.`,
    );
}
