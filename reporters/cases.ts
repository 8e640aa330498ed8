// Playwright's tests and results, as our records.
import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { TestCase, TestError, TestResult } from '@playwright/test/reporter';
import type { z } from 'zod';
import {
  annotations,
  type AttemptRecord,
  caseIdOf,
  cellFacts,
  type CellOutcome,
  cellOutcome,
} from '../src/contract/run';
import { shorten, slugOf } from '../src/contract/text';
import type { Case } from '../src/evidence/run/directory';

type Annotated = Pick<TestCase, 'annotations'>;

function annotationOf(holder: Annotated, type: string): string | undefined {
  return holder.annotations.find((annotation) => annotation.type === type)?.description;
}

/** A test may have an annotation of the same type for its own ends. */
function recordIn<T>(holder: Annotated, type: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(annotationOf(holder, type) ?? ''));
  } catch {
    return undefined;
  }
}

/** Gives each test an id that is safe as a folder, and that no other has. */
export function casesOf(tests: TestCase[]): Map<TestCase, Case> {
  const taken = new Set<string>();
  const projects = new Set(
    tests.filter((test) => annotationOf(test, annotations.cell)).map((test) => test.titlePath()[1]),
  );
  return new Map(
    tests.map((test) => {
      const [, project = '', ...titles] = test.titlePath();
      const facts = recordIn(test, annotations.cell, cellFacts);
      const hash = createHash('sha256').update(test.id).digest('hex').slice(0, 8);
      const stem = facts
        ? caseIdOf(facts.cell_id, projects.size > 1 ? project : undefined)
        : `${slugOf(test.title) || 'test'}-${hash}`;
      let case_id = stem;
      for (let number = 2; taken.has(case_id); number++) case_id = `${stem}-${number}`;
      taken.add(case_id);
      return [test, { case_id, cell_id: case_id, ...facts, title: titles.filter(Boolean).join(' › '), project }];
    }),
  );
}

export function driverOf(result: TestResult): string | undefined {
  return annotationOf(result, annotations.driver);
}

export function textOf({ message, value }: TestError): string {
  return shorten(stripVTControlCharacters(message ?? value ?? 'An error with no message'), 4000);
}

/** What was wrong with the machine, if that is why the test failed. */
export function brokenEnvironmentOf(test: TestCase, result: TestResult): string | undefined {
  return result.status === test.expectedStatus ? undefined : annotationOf(result, annotations.environment);
}

export function statusOf(test: TestCase, result: TestResult, isCell: boolean): AttemptRecord['test_status'] {
  if (brokenEnvironmentOf(test, result) !== undefined) return 'environment_error';
  if (result.status === 'skipped') return 'skip';
  // A cell has its own way to say what it expects, and `test.fail` is not it.
  return result.status === test.expectedStatus && (!isCell || result.status === 'passed') ? 'pass' : 'fail';
}

/** An ordinary test declares nothing, so all that can be said is whether it ran on a desktop to its end. */
export function outcomeOf(result: TestResult, { test_status, folder }: AttemptRecord): CellOutcome {
  const own = recordIn(result, annotations.outcome, cellOutcome);
  if (test_status === 'skip' && own?.inexpressible) return own;
  if (test_status === 'skip' || test_status === 'environment_error') return { observed_behavior: 'not_run' };
  return own ?? { observed_behavior: result.status !== 'passed' ? 'error' : folder ? 'delivered' : 'not_run' };
}
